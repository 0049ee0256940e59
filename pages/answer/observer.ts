import type { BrowserContext, Cookie, Dialog, Page } from '@playwright/test';
import { CLEARANCE_COOKIES } from '../../common/cookies.js';
import type { Settings } from '../../common/settings/schema.js';
import { unrecorded } from '../../browser/internals/unrecorded.js';
import type { Evidence, Visit } from './evidence.js';
import { landingPage, loginRequest, sameHost, type Exchange } from './exchange.js';
import { blankSight, look, type Sight } from './sight.js';
import { successHolds } from './success-settings.js';
import type { Traffic } from './traffic.js';
import { visit } from './visitor.js';

export interface ObserverParts {
  settings: Settings;
  traffic: Traffic;
  /** A new context with no cookies, set up like the attempt's own. */
  newContext: () => Promise<BrowserContext>;
}

const MOST_VISITS = 3;

/** Gathers the evidence from before and after submitting. It judges nothing. */
export class Observer {
  readonly #parts: ObserverParts;
  readonly #passing = new Set<string>();
  readonly #visits = new Map<string, Visit | undefined>();
  #keptCookies: Cookie[] = [];
  #before: { sight?: Sight; session: string[]; success?: boolean } | undefined;
  #firstExchange: number | undefined;
  #basicOrigin: string | undefined;
  #codeEntered = false;

  constructor(parts: ObserverParts) {
    this.#parts = parts;
  }

  /** The cookies of LOGIN_KEEP_COOKIES that the attempt began with. */
  get keptCookies(): Cookie[] {
    return this.#keptCookies;
  }

  /** Call before the first navigation. */
  async noteCookies(page: Page): Promise<void> {
    const names = this.#parts.settings.LOGIN_KEEP_COOKIES.filter((name) => !CLEARANCE_COOKIES.includes(name));
    if (names.length > 0) this.#keptCookies = (await cookiesOf(page)).filter(({ name }) => names.includes(name));
  }

  /** Takes the page as it is now for what a signed-out visitor sees. */
  async noteSignedOut(page: Page): Promise<Sight | undefined> {
    const { settings } = this.#parts;
    const [sight, cookies] = await Promise.all([look(page, settings), cookiesOf(page)]);
    const success = sight && (await successHolds(page, sight, settings));
    this.#before = { sight, session: sessionMarks(cookies, sight), success };
    return sight;
  }

  /** Call just before credentials go out: the requests from here on are the site's answer. */
  noteSending(kind: 'form' | 'code' | { basicOrigin: string }): void {
    this.#firstExchange = this.#parts.traffic.exchanges.length;
    this.#codeEntered = kind === 'code';
    this.#passing.clear();
    if (typeof kind !== 'object') return;
    this.#basicOrigin = kind.basicOrigin;
    this.#before = { sight: blankSight(kind.basicOrigin), session: [] };
  }

  readonly onDialog = (dialog: Dialog): void => {
    this.#passing.add(dialog.message().slice(0, 500));
    dialog.dismiss().catch(() => undefined);
  };

  /** Undefined while the page is between two documents. */
  async observe(page: Page): Promise<Evidence | undefined> {
    const { settings } = this.#parts;
    const [now, cookies] = await Promise.all([look(page, settings), cookiesOf(page)]);
    if (!now) return undefined;
    const holds = await successHolds(page, now, settings);
    const before = this.#before;
    // A toast may be gone by the time the page has settled.
    for (const alert of now.form === 'none' ? [] : now.alerts) {
      if (!before?.sight?.lines.includes(alert) && this.#passing.size < 50) this.#passing.add(alert);
    }
    const byUrlAlone = !settings.LOGIN_SUCCESS_TEXT && !settings.LOGIN_SUCCESS_SELECTOR;
    return {
      ...this.withoutLooking(now),
      newSession: sessionMarks(cookies, now).some((mark) => !before?.session.includes(mark)),
      success: holds === undefined ? undefined : { holds, heldBefore: !!before?.success, byUrlAlone },
    };
  }

  /** The evidence of the requests alone, for a page that no longer answers. */
  withoutLooking(now: Sight = blankSight('about:blank')): Evidence {
    const { settings } = this.#parts;
    const exchanges = this.#exchanges();
    const landing = landingPage(exchanges);
    const login = loginRequest(exchanges, this.#before?.sight?.url ?? settings.LOGIN_URL);
    const challengePassed =
      login?.headers['cf-mitigated'] && landing && !landing.headers['cf-mitigated'] && now.form === 'none';
    const behindBasic = this.#basicOrigin && sameHost(this.#basicOrigin, now.url);
    return {
      before: this.#before?.sight,
      now,
      passing: [...this.#passing],
      login: challengePassed ? undefined : login,
      landing,
      newSession: false,
      keptCookies: this.#keptCookies.length > 0,
      visitor: behindBasic ? 'refused' : this.#visits.get(now.url),
      codeEntered: this.#codeEntered,
      username: settings.LOGIN_USERNAME,
      downText: settings.LOGIN_DOWN_TEXT,
      rejectedText: settings.LOGIN_REJECTED_TEXT,
    };
  }

  /** Loads the page's address as a visitor, with the cookies that the attempt began with. Later evidence has the result. */
  async sendVisitor(page: Page, url: string, timeoutMs: number): Promise<void> {
    if (this.#visits.has(url)) return;
    this.#visits.set(url, undefined);
    try {
      if (this.#visits.size > MOST_VISITS) throw new Error('The address keeps changing');
      const clearance = (await cookiesOf(page)).filter(({ name }) => CLEARANCE_COOKIES.includes(name));
      const context = await this.#parts.newContext();
      await context.addCookies([...this.#keptCookies, ...clearance]);
      this.#visits.set(url, await visit(context, url, this.#parts.settings, timeoutMs));
    } catch {
      this.#visits.set(url, 'unknown');
    }
  }

  #exchanges(): Exchange[] {
    const all = this.#parts.traffic.exchanges;
    // A flow that submits by itself gives no notice, so its answer starts at the first request with credentials.
    const since = all.slice(
      this.#firstExchange ??
        Math.max(
          0,
          all.findIndex((each) => each.withCredentials),
        ),
    );
    // The browser adds Basic credentials out of Playwright's sight.
    const first = this.#basicOrigin ? since.find(({ kind }) => kind === 'page') : undefined;
    if (first) first.withCredentials = true;
    return since;
  }
}

function cookiesOf(page: Page): Promise<Cookie[]> {
  return unrecorded(page.context(), () => page.context().cookies());
}

function sessionMarks(cookies: Cookie[], sight: Sight | undefined): string[] {
  const own = cookies.filter(({ name }) => !CLEARANCE_COOKIES.includes(name));
  return [...own.map(({ name, value }) => `${name}=${value}`), ...(sight?.storage ?? [])];
}
