import type { Frame, Page, Request, Response } from '@playwright/test';

// By path and on any host, because Cloudflare serves these from a site's own host too.
const CHALLENGE_PLATFORM = /^https?:\/\/[^/]+\/cdn-cgi\/challenge-platform\//;
const TURNSTILE_SCRIPT = /^[^?]*\/turnstile\/v\d+\/([^?]*\/)?api\.js/;

/** What the network and the console have shown of one frame's current document. */
export interface DocumentSigns {
  /** The document is a full-page challenge. */
  challenge: boolean;
  /** The document is the inside of a Turnstile widget. */
  widget: boolean;
  turnstileScript?: 'loading' | 'loaded' | 'failed';
  /** The site's own scripts. */
  scripts: Response[];
  /** Turnstile's latest client error. It is kept on the main frame, since errors name only their page. */
  errorCode?: string;
}

/** Listens from before the first navigation, since none of this can be read off the page later. */
export class Signs {
  readonly #onPost: () => void;
  readonly #documents = new WeakMap<Frame, DocumentSigns>();
  readonly #leaving = new WeakSet<Frame>();

  /** `onPost` is called for each request of the site's that could be a login. */
  constructor(page: Page, onPost: () => void) {
    this.#onPost = onPost;
    const context = page.context();
    context.on('request', (request) => this.#onRequest(request));
    context.on('response', (response) => this.#onResponse(response));
    context.on('requestfinished', (request) => this.#onEnd(request, 'loaded'));
    context.on('requestfailed', (request) => this.#onEnd(request, 'failed'));
    context.on('weberror', (error) => this.#onMessage(error.page(), `${error.error().name} ${error.error().message}`));
    context.on('console', (message) => this.#onMessage(message.page(), message.text()));
    page.on('framenavigated', (frame) => {
      this.#leaving.delete(frame);
      if (frame.url().startsWith('chrome-error:')) this.of(frame).challenge = false;
    });
  }

  of(frame: Frame): DocumentSigns {
    const signs = this.#documents.get(frame) ?? { challenge: false, widget: false, scripts: [] };
    this.#documents.set(frame, signs);
    return signs;
  }

  /** True from a challenge's response until the document after it is in place. */
  isChallenged(page: Page): boolean {
    return this.of(page.mainFrame()).challenge || this.#leaving.has(page.mainFrame());
  }

  isWidget(frame: Frame): boolean {
    return !!frame.parentFrame() && (this.of(frame).widget || CHALLENGE_PLATFORM.test(frame.url()));
  }

  #onRequest(request: Request): void {
    const frame = frameOf(request);
    if (!frame) return;
    if (TURNSTILE_SCRIPT.test(request.url())) this.of(frame).turnstileScript = 'loading';
    if (CHALLENGE_PLATFORM.test(request.url())) this.of(frame).widget ||= request.isNavigationRequest();
    else if (request.method() !== 'GET' && request.resourceType() !== 'ping' && !this.isWidget(frame)) this.#onPost();
  }

  #onResponse(response: Response): void {
    const request = response.request();
    const frame = frameOf(request);
    const status = response.status();
    if (!frame || status === 204 || (status >= 300 && status < 400 && status !== 304)) return;
    if (request.isNavigationRequest()) {
      if (this.of(frame).challenge) this.#leaving.add(frame);
      const challenge = response.headers()['cf-mitigated'] === 'challenge';
      this.#documents.set(frame, { challenge, widget: CHALLENGE_PLATFORM.test(response.url()), scripts: [] });
    } else if (isTurnstileScript(request)) {
      if (status >= 400) this.of(frame).turnstileScript = 'failed';
    } else if (request.resourceType() === 'script' && !CHALLENGE_PLATFORM.test(response.url())) {
      this.of(frame).scripts.push(response);
    }
  }

  #onEnd(request: Request, state: 'loaded' | 'failed'): void {
    const frame = frameOf(request);
    if (!frame || !isTurnstileScript(request) || request.redirectedTo()) return;
    if (this.of(frame).turnstileScript === 'loading') this.of(frame).turnstileScript = state;
  }

  #onMessage(page: Page | null, text: string): void {
    const code = /turnstile.*\b(\d{6})\b/i.exec(text.slice(0, 300))?.[1];
    if (page && code) this.of(page.mainFrame()).errorCode = code;
  }
}

function isTurnstileScript(request: Request | null): boolean {
  return !!request && (TURNSTILE_SCRIPT.test(request.url()) || isTurnstileScript(request.redirectedFrom()));
}

/** A service worker's request has no frame, and neither has a popup's first. */
function frameOf(request: Request): Frame | undefined {
  try {
    return request.frame();
  } catch {
    return undefined;
  }
}
