import { errors, type Locator, type Page } from '@playwright/test';
import { Traffic } from '../answer/traffic.js';
import type { Journal } from '../journal.js';
import { until, within } from '../until.js';
import { chooseDismissals, type Dismissal } from './choose/dismissal.js';
import { isShown } from './choose/groups.js';
import { locate, look, type Pins, type View } from './look.js';
import type { Control } from './observe.js';
import { selectorPins, type Selectors } from './selectors.js';

const REACTION_MS = 2000;
const CLICK_MS = 5000;
/** Left over for the caller to read the page and say what went wrong. */
const RESERVE_MS = 1500;

/** The page that holds the login, as it changes: what is on it, how long it has been still, and what is in the way. */
export class Scene {
  /** From the fallback. */
  readonly pins: Pins = [];
  readonly #main: { page: Page; traffic: Traffic };
  #popup: { page: Page; traffic: Traffic } | undefined;
  readonly #selectors: Selectors;
  readonly #journal: Journal;
  readonly #dismissed = new Set<string>();
  #outline = '';
  #changedAt = performance.now();

  constructor(page: Page, traffic: Traffic, selectors: Selectors, journal: Journal) {
    this.#main = { page, traffic };
    this.#selectors = selectors;
    this.#journal = journal;
  }

  get page(): Page {
    return this.#current.page;
  }

  /** How long no request has been pending. */
  get quietMs(): number {
    return this.#current.traffic.quietMs();
  }

  /** How long the same controls have been on show. */
  get unchangedMs(): number {
    return performance.now() - this.#changedAt;
  }

  get outOfTime(): boolean {
    return this.#journal.remainingMs() <= RESERVE_MS;
  }

  timeLeft(atMost = Infinity): number {
    return Math.max(1, Math.min(atMost, this.#journal.remainingMs() - RESERVE_MS));
  }

  async look(): Promise<View[]> {
    const looking = look(this.page, [...selectorPins(this.page, this.#selectors), ...this.pins]);
    const views = (await within(this.#journal.remainingMs(), looking)) ?? [];
    const outline = views
      .map(
        ({ url, controls }) =>
          url +
          controls
            .filter(isShown)
            .map((each) => each.kind)
            .join(),
      )
      .join();
    if (outline !== this.#outline) this.#changedAt = performance.now();
    this.#outline = outline;
    return views;
  }

  /** Presses something other than the form's own button, and tells whether the page reacted. */
  async press(view: View, control: Control): Promise<boolean> {
    const { page } = this;
    const outline = this.#outline;
    // A window may open late, after a request.
    if (page === this.#main.page) page.off('popup', this.#adopt).once('popup', this.#adopt);
    if (control.opensTab && control.href.startsWith('http')) await this.#goTo(control.href);
    else await this.#click(locate(view, control));
    const reacted = await until(async () => (await this.look(), this.#outline !== outline), this.timeLeft(REACTION_MS));
    return reacted ?? false;
  }

  /** Windows that open from now on are not the login's. */
  ignorePopups(): void {
    this.#main.page.off('popup', this.#adopt);
  }

  /** The next thing to press to clear the view. A notice that is not in the way is only ever refused. */
  dismissal(views: View[], blocked: boolean): Dismissal<View> | undefined {
    return chooseDismissals(views).find(
      (each) =>
        !this.#dismissed.has(keyOf(each)) &&
        (blocked || (each.choice === 'refuse' && (each.floats || each.frame !== views[0]))),
    );
  }

  async dismiss(dismissal: Dismissal<View>): Promise<void> {
    this.#dismissed.add(keyOf(dismissal));
    for (const box of dismissal.ticked) {
      // The real checkbox is often hidden under a drawn switch.
      await locate(dismissal.frame, box)
        .dispatchEvent('click', {}, { timeout: this.timeLeft(CLICK_MS) })
        .catch(() => undefined);
    }
    await this.#click(locate(dismissal.frame, dismissal.control));
    const outline = this.#outline;
    await until(async () => (await this.look(), this.#outline !== outline), this.timeLeft(REACTION_MS));
  }

  get #current() {
    return this.#popup && !this.#popup.page.isClosed() ? this.#popup : this.#main;
  }

  readonly #adopt = (page: Page) => void (this.#popup = { page, traffic: new Traffic(page) });

  async #goTo(url: string): Promise<void> {
    // A failed navigation shows as a page in trouble.
    await this.page
      .goto(url, { waitUntil: 'commit', referer: this.page.url(), timeout: this.timeLeft() })
      .catch(() => undefined);
  }

  async #click(target: Locator): Promise<void> {
    await target.click({ timeout: this.timeLeft(CLICK_MS), noWaitAfter: true }).catch((error: unknown) => {
      if (!(error instanceof errors.TimeoutError) && !isGone(error)) throw error;
    });
  }
}

/** Whether an action failed because the page moved on under it. */
export function isGone(error: unknown): boolean {
  return error instanceof Error && /detached|not attached|destroyed|closed|navigat|strict mode/i.test(error.message);
}

function keyOf({ control }: Dismissal<View>): string {
  return `${control.selector} ${control.label}`;
}
