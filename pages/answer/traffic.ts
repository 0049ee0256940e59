import type { Page, Request } from '@playwright/test';
import { carries } from './carries.js';
import type { Exchange } from './exchange.js';

/** A request that is open for longer is taken for a long poll, and no longer keeps the page from being quiet. */
const LONG_POLL_MS = 5000;
const MOST_EXCHANGES = 2000;
const LARGEST_REPLY_BYTES = 100_000;
const BEACON_OR_CHECK = /\/cdn-cgi\/|captcha\/(api|enterprise)/;

/** The documents and API calls of a page and its popups, as plain data. */
export class Traffic {
  readonly exchanges: Exchange[] = [];
  readonly #byRequest = new WeakMap<Request, Exchange>();
  readonly #pending = new Map<Request, number>();
  readonly #timesSeen = new Map<string, number>();
  readonly #credentials = new Set<string>();
  #lastActivity = performance.now();
  readonly #onSent: (() => void) | undefined;
  #expectedFrom: number | undefined;

  /** `onSent` is called for each request that carries the password, or another credential that is expected. */
  constructor(page: Page, watch?: { password: string; onSent: () => void }) {
    if (watch) this.#credentials.add(watch.password);
    this.#onSent = watch?.onSent;
    const context = page.context();
    context.on('request', (request) => this.#begin(request));
    context.on('response', (response) => {
      const exchange = this.#byRequest.get(response.request());
      if (exchange) Object.assign(exchange, { status: response.status(), headers: response.headers() });
    });
    context.on('requestfinished', (request) => void this.#finish(request));
    context.on('requestfailed', (request) => {
      const exchange = this.#byRequest.get(request);
      if (exchange) exchange.failure = request.failure()?.errorText ?? 'failed';
      this.#end(request);
    });
  }

  /** How long no document, script or API request has been pending. */
  quietMs(): number {
    const ends = [...this.#pending.values()].map((began) => began + LONG_POLL_MS);
    return Math.max(0, performance.now() - Math.max(this.#lastActivity, ...ends));
  }

  /** Call when a flow takes a credential: it is about to be typed. */
  expect(credential: string): void {
    this.#credentials.add(credential);
    this.#expectedFrom ??= this.exchanges.length;
  }

  /** True if something was posted after a flow took a credential. */
  get postedSinceExpected(): boolean {
    return this.exchanges.slice(this.#expectedFrom ?? Infinity).some(({ method }) => method !== 'GET');
  }

  #begin(request: Request): void {
    const type = request.resourceType();
    const url = request.url();
    if (!['document', 'xhr', 'fetch', 'script'].includes(type) || !url.startsWith('http')) return;
    const mainFrame = type === 'document' && isMainFrame(request);
    if (!mainFrame && BEACON_OR_CHECK.test(url)) return;

    const sent = { url, body: request.postData() ?? '', authorization: request.headers().authorization };
    const withCredentials = [...this.#credentials].some((credential) => carries(sent, credential));
    if (withCredentials) this.#onSent?.();
    if (mainFrame) this.#timesSeen.clear();
    if (!withCredentials && this.#isPolling(request)) return;

    this.#pending.set(request, (this.#lastActivity = performance.now()));
    if (type === 'script' || (this.exchanges.length >= MOST_EXCHANGES && !mainFrame && !withCredentials)) return;
    const earlier = request.redirectedFrom();
    const exchange: Exchange = {
      kind: mainFrame ? 'page' : type === 'document' ? 'frame' : 'api',
      method: request.method(),
      url,
      withCredentials,
      headers: {},
    };
    const redirected = earlier && this.#byRequest.get(earlier);
    if (redirected) redirected.next = exchange;
    this.#byRequest.set(request, exchange);
    this.exchanges.push(exchange);
  }

  #isPolling(request: Request): boolean {
    const key = `${request.method()} ${request.url().replace(/[?#].*/, '')}`;
    const times = (this.#timesSeen.get(key) ?? 0) + 1;
    if (this.#timesSeen.size < MOST_EXCHANGES) this.#timesSeen.set(key, times);
    // One address may serve every call of an RPC or GraphQL API, so only reads are ever dropped.
    return times > 3 && request.method() === 'GET';
  }

  async #finish(request: Request): Promise<void> {
    const exchange = this.#byRequest.get(request);
    if (exchange?.kind === 'api' && (exchange.method !== 'GET' || exchange.withCredentials)) {
      exchange.reply = await readReply(request).catch(() => undefined);
    }
    this.#end(request);
  }

  #end(request: Request): void {
    if (this.#pending.delete(request)) this.#lastActivity = performance.now();
  }
}

async function readReply(request: Request): Promise<string | undefined> {
  if ((await request.sizes()).responseBodySize > LARGEST_REPLY_BYTES) return undefined;
  return (await (await request.response())?.text())?.slice(0, LARGEST_REPLY_BYTES);
}

function isMainFrame(request: Request): boolean {
  try {
    return !request.frame().parentFrame();
  } catch {
    // A popup's first request comes before its frame exists.
    return true;
  }
}
