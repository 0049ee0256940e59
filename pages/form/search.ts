import type { Settings } from '../../common/settings/schema.js';
import type { ControlRole, Fallback } from '../fallback.js';
import type { Journal } from '../journal.js';
import { until } from '../until.js';
import { isSearch, isShown } from './choose/groups.js';
import { chooseLogin, hasHiddenLogin, type Login } from './choose/login.js';
import { chooseOpeners, type Opener } from './choose/opener.js';
import { hasSettled, isCalm } from './choose/patience.js';
import type { View } from './look.js';
import type { Scene } from './scene.js';
import { configuredRoles } from './selectors.js';

export interface SearchParts {
  settings: Settings;
  journal: Journal;
  /** Sees a human check through. */
  beforeNext: () => Promise<void>;
  /** Whether the page is plainly failing or has refused the username, so that waiting is pointless. */
  trouble: () => Promise<boolean>;
  fallback?: Fallback;
}

/** What to do about the page as it is. Ends the search by giving a form, or 'none'. */
type Move = () => Promise<Login<View> | 'none' | undefined>;

const MOST_OPENERS = 6;
const SELECTOR_GRACE_MS = 2000;

/** One search for a form, in this order: the user's selectors, detection, a remembered locator, vision, the user. */
export class FormSearch {
  readonly #scene: Scene;
  readonly #parts: SearchParts;
  readonly #fits: (login: Login<View>) => boolean;
  readonly #afterUsername: boolean;
  /** What has been tried, so that nothing is tried twice. */
  readonly #tried = new Set<string>();
  /** Openers that were on show when another was pressed. */
  readonly #passedOver = new Set<string>();
  #presses = 0;
  #url: string;

  /** With `after`, it looks for what follows the username step on those origins. */
  constructor(scene: Scene, parts: SearchParts, after: string[] = []) {
    this.#scene = scene;
    this.#parts = parts;
    this.#url = scene.page.url();
    this.#afterUsername = after.length > 0;
    this.#fits = ({ frame, username, password }) =>
      (!!password && !password.disabled) ||
      (!!username && !username.disabled && !after.includes(new URL(frame.url).origin));
  }

  async run(): Promise<Login<View> | undefined> {
    while (!this.#scene.outOfTime) {
      // Moves run outside `until`, since a hand-off stops the attempt's clock.
      const move = await until(() => this.#nextMove(), this.#scene.timeLeft());
      const result = await move?.();
      if (result) return result === 'none' ? undefined : result;
    }
    return undefined;
  }

  /** Asks the fallback for a control, and keeps the answer unless it lies in another kind of form. */
  async ask(source: 'remembered' | 'locate', role: ControlRole): Promise<boolean> {
    const locator = await this.#parts.fallback?.[source](role);
    if (!locator) return false;
    this.#scene.pins.push({ pin: role, locator });
    if (role === 'opener' || role === 'submit') return true;
    const login = chooseLogin(await this.#scene.look());
    const field = login?.[role];
    const fits =
      !!login && !!field?.pin && !login.refuted && field.kind === (role === 'password' ? 'password' : 'text');
    if (!fits) this.#scene.pins.pop();
    return fits;
  }

  async #nextMove(): Promise<Move | undefined> {
    const scene = this.#scene;
    const views = await scene.look();
    const seen = chooseLogin(views);
    const login = seen && this.#fits(seen) ? seen : undefined;
    const openers = login?.password ? [] : this.#openers(views, !!login);
    const opener = openers.find((each) => isCalm(views, scene, this.#delayBefore(each)));
    const blocked = login
      ? [login.username, login.password, login.submit].some((each) => each?.covered)
      : opener?.control.covered;

    const dismissal = scene.dismissal(views, blocked ?? false);
    if (dismissal) return () => scene.dismiss(dismissal).then(() => undefined);
    if (login && openers.length === 0)
      return this.#awaitsSelector(login, views) ? undefined : () => Promise.resolve(login);
    if (this.#url !== scene.page.url()) {
      this.#url = scene.page.url();
      return () => this.#parts.beforeNext().then(() => undefined);
    }
    if (!login && (await this.#parts.trouble())) return () => Promise.resolve('none');
    if (opener) return () => this.#open(opener, openers);
    if (openers.length > 0 || !isCalm(views, scene, 500)) return undefined;

    // A consent page may stand in for the login page, with nothing behind it to cover.
    const notice = scene.dismissal(views, true);
    if (notice && notice.choice !== 'close' && isCalm(views, scene, 1000))
      return () => scene.dismiss(notice).then(() => undefined);
    const settled = hasSettled(views, scene) || scene.timeLeft() < 1000;
    return (
      this.#fallBack('remembered', views) ??
      (settled
        ? (this.#once('check', this.#parts.beforeNext) ??
          this.#fallBack('locate', views) ??
          (() => this.#askUser(views)))
        : undefined)
    );
  }

  #openers(views: View[], hasUsernameStep: boolean): Opener<View>[] {
    if (this.#presses >= MOST_OPENERS) return [];
    const onlyPassword = hasUsernameStep || this.#afterUsername;
    return chooseOpeners(views).filter(
      (each) =>
        !this.#tried.has(keyOf(each)) &&
        (!onlyPassword || each.kind === 'password' || (each.kind === 'pinned' && !hasUsernameStep)),
    );
  }

  /** The less sure a way in is, the longer the site's own form gets to appear first. */
  #delayBefore(opener: Opener<View>): number {
    if (this.#passedOver.has(keyOf(opener))) return 3000;
    return opener.kind === 'single-sign-on' || opener.kind === 'account' ? 2000 : 200;
  }

  async #open(opener: Opener<View>, all: Opener<View>[]): Promise<undefined> {
    const key = keyOf(opener);
    this.#presses++;
    // A button whose script had not loaded gets a second press.
    if ((await this.#scene.press(opener.frame, opener.control)) || this.#passedOver.has(key)) this.#tried.add(key);
    for (const each of all) this.#passedOver.add(keyOf(each));
    return undefined;
  }

  /** The user's choice may render later than a form that detection would take. */
  #awaitsSelector(login: Login<View>, views: View[]): boolean {
    const role = login.password ? 'password' : 'username';
    const expected = configuredRoles(this.#parts.settings).filter(
      (each) => each === role || (each === 'username' && !this.#afterUsername),
    );
    return (
      expected.length > 0 &&
      !expected.some((each) => login[each]?.pin) &&
      !isCalm(views, this.#scene, SELECTOR_GRACE_MS)
    );
  }

  #fallBack(source: 'remembered' | 'locate', views: View[]): Move | undefined {
    if (!this.#parts.fallback) return undefined;
    const fields = views.flatMap(({ controls }) => controls).filter((each) => isShown(each) && !isSearch(each));
    const roles: ControlRole[] = [];
    if (fields.some(({ kind }) => kind === 'password')) roles.push('password');
    if (fields.some(({ kind }) => kind === 'text') && !this.#afterUsername) roles.push('username');
    if (!this.#afterUsername && !this.#scene.pins.some(({ pin }) => pin === 'opener')) roles.push('opener');
    return roles
      .map((role) => this.#once(`${source} ${role} ${this.#presses}`, () => this.ask(source, role)))
      .find(Boolean);
  }

  /** A person can open a form that is there but hidden. They cannot help a page that has none. */
  async #askUser(views: View[]): Promise<Login<View> | 'none'> {
    const { settings, journal } = this.#parts;
    if (!settings.HANDOFF_WAIT || this.#afterUsername || !hasHiddenLogin(views)) return 'none';
    let login: Login<View> | undefined;
    const message =
      'The login form is hidden, and nothing on the page seems to open it. Please open it in the browser.';
    await journal.handOff({ reason: 'form-hidden', message, waitMs: settings.HANDOFF_WAIT }, async () => {
      login = await until(async () => chooseLogin(await this.#scene.look()), settings.HANDOFF_WAIT);
      return !!login;
    });
    return login ?? 'none';
  }

  #once(key: string, act: () => Promise<unknown>): Move | undefined {
    if (this.#tried.has(key)) return undefined;
    return async () => {
      this.#tried.add(key);
      await act();
      return undefined;
    };
  }
}

function keyOf({ control }: Opener<View>): string {
  return `${control.label} ${/^https?:[^#]*$/.test(control.href) ? control.href : control.selector}`;
}
