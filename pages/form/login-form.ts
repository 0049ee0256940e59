import type { Page } from '@playwright/test';
import { plainLine } from '../../common/plain-text.js';
import type { Outcome } from '../../common/verdict.js';
import type { Account } from '../account.js';
import type { Traffic } from '../answer/traffic.js';
import { until } from '../until.js';
import { isShown } from './choose/groups.js';
import { chooseLogin, type Login } from './choose/login.js';
import { enterCode } from './enter-code.js';
import { FAILURES } from './failures.js';
import { locate, type View } from './look.js';
import { blockPlainHttp, carries, insecureAddress } from './password-guard.js';
import { Scene } from './scene.js';
import { FormSearch, type SearchParts } from './search.js';
import { checkSelectors, configuredRoles, SELECTOR_SETTINGS, type Role } from './selectors.js';
import { attempt, holds, retypeWithKeys, typeInto } from './typing.js';

export type LoginFormParts = SearchParts & { page: Page; traffic: Traffic };

const MOST_USERNAME_STEPS = 3;
const MOST_ROUNDS = 6;
const DISABLED_MS = 15_000;

/** Gets to the login form, fills it in, and sends it once. */
export class LoginForm {
  readonly #parts: LoginFormParts;
  readonly #scene: Scene;
  #reached: Login<View> | undefined;
  #account: Account | undefined;
  #guarded = false;
  #sent = false;
  /** The roles whose selector has matched, in any step. */
  readonly #matched = new Set<Role>();

  constructor(parts: LoginFormParts) {
    this.#parts = parts;
    this.#scene = new Scene(parts.page, parts.traffic, parts.settings, parts.journal);
  }

  /** The popup that holds the form while it is open, else the page. */
  get page(): Page {
    return this.#scene.page;
  }

  /** Past a cookie wall, a late render or a "Sign in" link. False when there is no login form. */
  async reach(): Promise<boolean> {
    await until(() => checkSelectors(this.page, this.#parts.settings).then(() => true), this.#scene.timeLeft());
    this.#reached = await new FormSearch(this.#scene, this.#parts).run();
    if (this.#reached) this.#parts.journal.reached = 'form';
    else this.#reportStaleSelectors();
    return !!this.#reached;
  }

  /** Through any username steps, until the password is typed. False when the password step never came. */
  async fill(account: Account): Promise<boolean> {
    this.#account = account;
    if (!this.#reached && !(await this.reach())) return false;
    const origins: string[] = [];
    let login = chooseLogin(await this.#scene.look()) ?? (await new FormSearch(this.#scene, this.#parts).run());
    while (login && origins.length <= MOST_USERNAME_STEPS) {
      await this.#fallBackFor(login, origins.length > 0);
      login = await this.#complete();
      if (login && hasPassword(login)) {
        this.#scene.ignorePopups();
        this.#reportStaleSelectors();
        return true;
      }
      if (login) {
        origins.push(new URL(login.frame.url).origin);
        await this.#parts.beforeNext();
        if (await this.#press('username')) continue;
      }
      if (this.#sent) return true;
      login = await new FormSearch(this.#scene, this.#parts, origins).run();
    }
    return false;
  }

  /** One click, or Enter, without waiting for the answer. */
  async send(): Promise<void> {
    if (!this.#account) throw new TypeError('Enter the account before submitting the login.');
    if (!this.#sent) await this.#press('password');
  }

  async enterCode(account: Account): Promise<void> {
    await enterCode(this.#scene, () => account.code());
  }

  /** Types whatever is missing until a look shows it all in place, since a page may clear its fields as it starts up. */
  async #complete(): Promise<Login<View> | undefined> {
    const scene = this.#scene;
    const account = this.#account;
    const typed = { username: 0, password: 0, code: 0 };
    for (let round = 0; account && round <= MOST_ROUNDS && !scene.outOfTime; round++) {
      const views = await scene.look();
      const login = chooseLogin(views);
      if (!login || this.#sent) return undefined;
      for (const role of configuredRoles(this.#parts.settings)) if (login[role]?.pin) this.#matched.add(role);
      const role = this.#missing(login, account, typed);
      if (!role) return login;
      if (role === 'password') await this.#guard(login, account);
      const value = role === 'code' ? await account.code() : account[role];
      typed[role]++;
      if (await typeInto(scene, login, role, value)) continue;
      const dismissal = scene.dismissal(views, true);
      if (dismissal && login[role]?.covered) await scene.dismiss(dismissal);
      else if (role === 'password' && login.password?.kind !== 'password') this.#fail(FAILURES.notAPasswordBox);
    }
    return this.#fail(FAILURES.doesNotTakeInput);
  }

  #missing(login: Login<View>, account: Account, typed: Record<'username' | 'password' | 'code', number>) {
    const { username, password, code } = login;
    if (username && !account.username && !username.value) this.#fail(FAILURES.usernameNeeded);
    // What a page keeps after two tries is its own doing, such as a fixed name or an added prefix.
    const isKept =
      username?.value &&
      (username.disabled || typed.username >= (username.readOnly ? 1 : 2)) &&
      !username.value.includes(account.password);
    if (username && account.username && !holds(username, account.username) && !isKept) return 'username';
    if (!password || password.disabled) return undefined;
    if (!this.#guarded || password.kind !== 'password' || !holds(password, account.password)) return 'password';
    return code && !code.value && this.#parts.settings.LOGIN_TOTP_SECRET ? 'code' : undefined;
  }

  /** Runs before the password is typed, because from then on the page's scripts can send it. */
  async #guard(login: Login<View>, { username, password }: Account): Promise<void> {
    const { settings, journal } = this.#parts;
    const secure = settings.LOGIN_URL.startsWith('https:');
    const address = secure && insecureAddress(login);
    if (address) this.#fail(FAILURES.insecure(address));
    if (this.#guarded) return;
    this.#guarded = true;
    if (secure) await blockPlainHttp(this.page, password, (url) => journal.hint(FAILURES.insecure(url).message));
    // Some forms send themselves once the box is full.
    this.page.on('request', (request) => password !== username && carries(request, password) && this.#markSent());
  }

  /** Presses the button of this step. Gives true, without pressing, when the username step has grown a password box. */
  async #press(step: 'username' | 'password'): Promise<boolean> {
    const scene = this.#scene;
    // A script that is still on its way may be the one that handles the button.
    if (scene.quietMs === 0)
      await until(() => scene.quietMs > 0, scene.timeLeft(this.#reached?.frame.loading ? 10_000 : 1500));
    const clickable = await this.#clearButton();
    const login = await this.#complete();
    if (step === 'username' && (!login || hasPassword(login))) return !!login;
    if (this.#sent) return false;
    const field = login?.[step];
    if (!login || !field || !this.#account) return this.#fail(FAILURES.formVanished);
    if (step === 'password') {
      await this.#guard(login, this.#account);
      this.#markSent();
    }
    const options = { timeout: this.#parts.journal.remainingMs(10_000), noWaitAfter: true };
    const button = login.submit && locate(login.frame, login.submit);
    await attempt(async () => {
      if (button && clickable) await button.click(options);
      else if (button) await button.dispatchEvent('click', {}, options);
      else await locate(login.frame, field).press('Enter', options);
      return true;
    });
    return false;
  }

  /** Waits for the button to be enabled, and clears what lies over it. False when something still does. */
  async #clearButton(): Promise<boolean> {
    const scene = this.#scene;
    let login = await this.#complete();
    if (login?.submit?.disabled) {
      for (const role of ['username', 'password'] as const) {
        const [field, value] = [login[role], this.#account?.[role]];
        if (field && value && !field.readOnly && !field.disabled)
          await retypeWithKeys(scene, locate(login.frame, field), value);
      }
      const isEnabled = async () => !chooseLogin(await scene.look())?.submit?.disabled;
      if (!(await isEnabled())) await this.#parts.beforeNext();
      if (!(await until(isEnabled, scene.timeLeft(DISABLED_MS)))) this.#fail(FAILURES.buttonDisabled);
    }
    for (let round = 0; login?.submit && round < MOST_ROUNDS; round++) {
      const button = locate(login.frame, login.submit);
      const trial = () => button.click({ trial: true, timeout: scene.timeLeft(3000) }).then(() => true);
      if (!login.submit.covered && (await attempt(trial))) return true;
      const dismissal = scene.dismissal(await scene.look(), true);
      if (!dismissal) return attempt(trial);
      await scene.dismiss(dismissal);
      login = await this.#complete();
    }
    return false;
  }

  /** For the controls that the form lacks. A form without a button, or with only a password, may well be whole. */
  async #fallBackFor(login: Login<View>, usernameGiven: boolean): Promise<void> {
    const { fallback, trouble } = this.#parts;
    const hasTextBox = login.frame.controls.some((each) => each.kind === 'text' && isShown(each));
    const lacking: Role[] = login.submit ? [] : ['submit'];
    if (!login.username && !usernameGiven && this.#account?.username && hasTextBox) lacking.unshift('username');
    const search = new FormSearch(this.#scene, this.#parts);
    for (const role of fallback ? lacking : []) {
      if (await search.ask('remembered', role)) continue;
      await until(() => this.#scene.quietMs >= 500, this.#scene.timeLeft(3000));
      if (!(await trouble())) await search.ask('locate', role);
    }
  }

  #reportStaleSelectors(): void {
    const { settings, journal } = this.#parts;
    for (const role of configuredRoles(settings).filter((each) => !this.#matched.has(each))) {
      const name = SELECTOR_SETTINGS[role];
      journal.hint(
        `${name} (${plainLine(settings[name] ?? '', 80)}) matches nothing in the login form. Remove it, or get a new one from "loginwatch inspect".`,
      );
    }
  }

  #markSent(): void {
    this.#sent = true;
    this.#parts.journal.submitting();
  }

  #fail(outcome: Outcome): never {
    return this.#parts.journal.fail(outcome);
  }
}

function hasPassword({ password }: Login): boolean {
  return !!password && !password.disabled;
}
