import { errors, type Page } from '@playwright/test';
import type { Traffic } from '../answer/traffic.js';
import type { Journal } from '../journal.js';
import { until, within } from '../../common/wait.js';
import { chooseDismissals, type Dismissal } from './choose/dismissal.js';
import { isShown } from './choose/control.js';
import { chooseLogin, type Login } from './choose/login.js';
import { locate, look, type Pins, type View } from './look.js';
import type { Control } from './observe.js';
import { selectorPins, type Selectors } from './selectors.js';

const REACTION_MS = 2000;
const CLICK_MS = 5000;
const MOST_DISMISSALS = 8;
/** Left over for the caller to read the page and say what went wrong. */
const RESERVE_MS = 1500;

/** The page that holds the login, as it changes: what is on it, how long it has been still, and what is in the way. */
export class Scene {
  /** From the fallback. */
  readonly pins: Pins = [];
  readonly #main: Page;
  readonly #traffic: Traffic;
  readonly #selectors: Selectors;
  readonly #journal: Journal;
  readonly #dismissed = new Set<string>();
  readonly #outlines = new Set<string>();
  readonly #adopt = (popup: Page) => void (this.#popup = popup);
  #popup: Page | undefined;
  #outline = '';
  #changedAt = performance.now();

  constructor(page: Page, traffic: Traffic, selectors: Selectors, journal: Journal) {
    this.#main = page;
    this.#traffic = traffic;
    this.#selectors = selectors;
    this.#journal = journal;
  }

  get page(): Page {
    return this.#popup && !this.#popup.isClosed() ? this.#popup : this.#main;
  }

  get quietMs(): number {
    return this.#traffic.quietMs();
  }

  get unchangedMs(): number {
    return performance.now() - this.#changedAt;
  }

  /** For waiting. */
  timeLeft(atMost = Infinity): number {
    return Math.max(1, Math.min(atMost, this.#journal.remainingMs() - RESERVE_MS));
  }

  /** For an action, which may use the reserve. */
  timeout(atMost = CLICK_MS): { timeout: number } {
    return { timeout: this.#journal.remainingMs(atMost) };
  }

  /** For a click or a key that may navigate. Playwright would wait for a server that may never answer. */
  withoutWaiting(atMost = CLICK_MS): { timeout: number } {
    return Object.assign(this.timeout(atMost), { noWaitAfter: true });
  }

  async look(): Promise<View[]> {
    const looking = look(this.page, [...selectorPins(this.page, this.#selectors), ...this.pins]);
    const views = await within(this.#journal.remainingMs(), looking);
    if (!views) throw new errors.TimeoutError('The page does not respond.');
    const shown = ({ controls }: View) => controls.filter((each) => isShown(each) && each.kind !== 'words');
    const outline = views.map((view) => [view.url, ...shown(view).map(({ kind }) => kind)]).join();
    // A carousel comes round to what was there before, which is no news.
    if (!this.#outlines.has(outline)) this.#changedAt = performance.now();
    this.#outlines.add(outline);
    this.#outline = outline;
    return views;
  }

  async login(): Promise<Login<View> | undefined> {
    return chooseLogin(await this.look());
  }

  /** Follows a way in, into a popup if need be, and tells whether the page reacted. */
  open(view: View, control: Control): Promise<boolean> {
    // The listener stays, because a window may open late, after a request.
    this.#main.off('popup', this.#adopt).once('popup', this.#adopt);
    if (!control.opensTab || !control.href.startsWith('http')) return this.#press(view, control);
    const options = { waitUntil: 'commit', referer: view.url, timeout: this.timeLeft() } as const;
    // A failed navigation shows as a page in trouble.
    return this.#reactsTo(() => this.page.goto(control.href, options).catch(() => undefined));
  }

  /** Windows that open from now on are not the login's. */
  ignorePopups(): void {
    this.#main.off('popup', this.#adopt);
  }

  /** The next thing to press to clear the view. A notice that is not in the way is only ever refused. */
  dismissal(views: View[], blocked: boolean): Dismissal<View> | undefined {
    if (this.#dismissed.size >= MOST_DISMISSALS) return undefined;
    return chooseDismissals(views)
      .filter(({ choice, floats, frame }) => blocked || (choice === 'refuse' && (floats || frame !== views[0])))
      .find((each) => !this.#dismissed.has(keyOf(each)));
  }

  async dismiss(dismissal: Dismissal<View>): Promise<void> {
    const { frame, control, ticked } = dismissal;
    this.#dismissed.add(keyOf(dismissal));
    // The real checkbox is often hidden under a drawn switch.
    for (const box of ticked) await attempt(() => locate(frame, box).dispatchEvent('click', {}, this.timeout()));
    await this.#press(frame, control);
  }

  /** For when an action was blocked. False when there is nothing left to try. */
  async clearWay(): Promise<boolean> {
    const dismissal = this.dismissal(await this.look(), true);
    if (dismissal) await this.dismiss(dismissal);
    return !!dismissal;
  }

  #press(view: View, control: Control): Promise<boolean> {
    const options = this.withoutWaiting(this.timeLeft(CLICK_MS));
    return this.#reactsTo(() => attempt(() => locate(view, control).click(options)));
  }

  async #reactsTo(act: () => Promise<unknown>): Promise<boolean> {
    const before = this.#outline;
    await act();
    this.#outlines.clear();
    const hasChanged = () => this.look().then(() => this.#outline !== before);
    return (await until(hasChanged, this.timeLeft(REACTION_MS))) ?? false;
  }
}

/** False when the action was blocked, or the page changed under it, so that the caller looks again. */
export async function attempt(act: () => Promise<unknown>): Promise<boolean> {
  try {
    await act();
    return true;
  } catch (error) {
    const isRefused =
      /detached|not attached|destroyed|closed|navigat|strict mode|not visible|viewport|cannot type/i.test(
        String(error),
      );
    if (error instanceof errors.TimeoutError || isRefused) return false;
    throw error;
  }
}

function keyOf({ control }: Dismissal<View>): string {
  return `${control.selector} ${control.label}`;
}
