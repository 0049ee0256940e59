import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '../../common/settings/schema.js';
import type { ControlRole, Fallback } from '../fallback.js';
import { withWindowInFront } from '../human-check/window.js';
import type { Journal } from '../journal.js';
import { until } from '../../common/wait.js';
import { isSearch, isShown } from './choose/control.js';
import { asksForPassword, chooseLogin, hasHiddenLogin, type Login } from './choose/login.js';
import { hasSettled, isCalm } from './choose/patience.js';
import type { View } from './look.js';
import type { Scene } from './scene.js';
import { configuredRoles } from './selectors.js';
import { WaysIn } from './ways-in.js';

export interface SearchParts {
  settings: Settings;
  journal: Journal;
  /** Sees a human check through. */
  beforeNext: () => Promise<void>;
  /** Whether the page is plainly failing or has refused the username, so that waiting is pointless. */
  trouble: () => Promise<boolean>;
  fallback?: Fallback;
}

/** What to do about the page as it is: act and look again, or end the search, with or without a form. */
type Move = { act: () => Promise<unknown> } | { end: Login<View> | undefined };

const SELECTOR_GRACE_MS = 2000;

/** One search for a form, in this order: the user's selectors, detection, a remembered locator, vision, the user. */
export class FormSearch {
  readonly #scene: Scene;
  readonly #parts: SearchParts;
  readonly #afterUsernameOn: string[];
  readonly #waysIn: WaysIn;
  readonly #done = new Set<string>();

  /** Given origins that have had the username, it looks for the step that follows. */
  constructor(scene: Scene, parts: SearchParts, afterUsernameOn: string[]) {
    this.#scene = scene;
    this.#parts = parts;
    this.#afterUsernameOn = afterUsernameOn;
    this.#waysIn = new WaysIn(scene);
    if (afterUsernameOn.length === 0) this.#done.add(`check ${scene.page.url()}`);
  }

  async run(): Promise<Login<View> | undefined> {
    do {
      const move = await until(() => this.#nextMove(), this.#scene.timeLeft());
      if (move && 'end' in move) return move.end;
      // Outside `until`, since a hand-off stops the attempt's clock.
      await move?.act();
    } while (this.#scene.timeLeft() > 1);
    return undefined;
  }

  /** Asks the fallback for a control, and keeps the answer unless it lies in another kind of form. */
  async ask(source: 'remembered' | 'locate', role: ControlRole): Promise<boolean> {
    const locator = await this.#parts.fallback?.[source](role);
    if (!locator) return false;
    this.#scene.pins.push({ pin: role, locator });
    if (role === 'opener' || role === 'submit') return true;
    const login = await this.#scene.login();
    const fits = !!login?.[role]?.pin && !login.refuted && login[role].kind === (role === 'password' ? role : 'text');
    if (!fits) this.#scene.pins.pop();
    return fits;
  }

  get #isFirstStep(): boolean {
    return this.#afterUsernameOn.length === 0;
  }

  async #nextMove(): Promise<Move | undefined> {
    const scene = this.#scene;
    // A look costs time in the page, so a still page gets few.
    await sleep(Math.min(Math.max(0, scene.unchangedMs - 1000) / 4, 500, scene.timeLeft() / 4));
    const views = await scene.look();
    const login = this.#usable(chooseLogin(views));
    const openers = login?.password ? [] : this.#waysIn.untried(views, !!login || !this.#isFirstStep);
    const opener = openers.find((each) => this.#waysIn.isDue(each, views));
    const needed = login ? [login.username, login.password, login.submit] : [opener?.control];

    const dismissal = scene.dismissal(
      views,
      needed.some((each) => each?.covered),
    );
    if (dismissal) return { act: () => scene.dismiss(dismissal) };
    if (login && openers.length === 0) return this.#awaitsSelector(login, views) ? undefined : { end: login };
    const check = this.#once(`check ${scene.page.url()}`, this.#parts.beforeNext);
    if (check) return check;
    if (!login && (await this.#parts.trouble())) return { end: undefined };
    if (opener) return { act: () => this.#waysIn.follow(opener, openers) };
    return openers.length === 0 && isCalm(views, scene, 1000) ? this.#withoutDetection(views) : undefined;
  }

  #withoutDetection(views: View[]): Move | undefined {
    const scene = this.#scene;
    // A consent page may stand in for the login page, with nothing behind it to cover.
    const notice = scene.dismissal(views, true);
    if (notice && notice.choice !== 'close') return { act: () => scene.dismiss(notice) };
    const settled = hasSettled(views, scene);
    const remembered = this.#fallBack('remembered', views, settled);
    if (remembered ?? !settled) return remembered;
    const lastResort = this.#once('check', this.#parts.beforeNext) ?? this.#fallBack('locate', views, settled);
    return lastResort ?? this.#askUser(views) ?? { end: undefined };
  }

  #usable(login: Login<View> | undefined): Login<View> | undefined {
    if (!login || asksForPassword(login)) return login;
    const isAnswered = this.#afterUsernameOn.includes(new URL(login.frame.url).origin);
    return login.username?.disabled === false && !isAnswered ? login : undefined;
  }

  /** What the user pointed at may render later than a form that detection would take. */
  #awaitsSelector(login: Login<View>, views: View[]): boolean {
    const expected = configuredRoles(this.#parts.settings).filter(
      (role) => (role === 'password' && !!login.password) || (role === 'username' && this.#isFirstStep),
    );
    const isStale = expected.length > 0 && !expected.some((role) => login[role]?.pin);
    return isStale && !isCalm(views, this.#scene, SELECTOR_GRACE_MS);
  }

  /** Only for what the page could hold: each question to vision costs money. */
  #fallBack(source: 'remembered' | 'locate', views: View[], settled: boolean): Move | undefined {
    const fields = views.flatMap(({ controls }) => controls).filter((each) => isShown(each) && !isSearch(each));
    const possible = {
      password: fields.some(({ kind }) => kind === 'password'),
      username: this.#isFirstStep && fields.some(({ kind }) => kind === 'text'),
      opener: this.#isFirstStep && !this.#scene.pins.some(({ pin }) => pin === 'opener'),
    };
    return (['password', 'username', 'opener'] as const)
      .filter((role) => this.#parts.fallback && possible[role])
      .map((role) => this.#once([source, role, settled, this.#waysIn.presses].join(), () => this.ask(source, role)))
      .find(Boolean);
  }

  /** A person can open a form that is there but hidden. They cannot help a page that has none. */
  #askUser(views: View[]): Move | undefined {
    const { settings, journal } = this.#parts;
    const waitMs = settings.HANDOFF_WAIT;
    if (!waitMs || !this.#isFirstStep || !hasHiddenLogin(views)) return undefined;
    const message = 'The login form is hidden, and nothing seems to open it. Please open it in the browser.';
    const appears = () =>
      withWindowInFront(this.#scene.page, async () => !!(await until(() => this.#scene.login(), waitMs)));
    return this.#once('user', () => journal.handOff({ reason: 'form-hidden', message, waitMs }, appears));
  }

  #once(key: string, act: () => Promise<unknown>): Move | undefined {
    if (this.#done.has(key)) return undefined;
    return { act: () => act().finally(() => this.#done.add(key)) };
  }
}
