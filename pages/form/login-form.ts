import type { Page } from '@playwright/test';
import { plainLine } from '../../common/plain-text.js';
import type { Account } from '../account.js';
import type { Traffic } from '../answer/traffic.js';
import { until } from '../../common/wait.js';
import { readyToPress } from './button.js';
import { isSearch, isShown } from './choose/control.js';
import { asksForPassword, type Login } from './choose/login.js';
import { enterCode } from './enter-code.js';
import { FAILURES } from './failures.js';
import { Filler } from './filler.js';
import type { View } from './look.js';
import { Scene } from './scene.js';
import { FormSearch, type SearchParts } from './search.js';
import { checkSelectors, configuredRoles, SELECTOR_SETTINGS, type Role } from './selectors.js';
import { CONTINUE } from './words/purposes.js';

export type LoginFormParts = SearchParts & { page: Page; traffic: Traffic };

const MOST_STEPS = 6;

/** Gets to the login form, fills it in, and sends it once. */
export class LoginForm {
  readonly #parts: LoginFormParts;
  readonly #scene: Scene;
  #reached: Login<View> | undefined;
  #filler: Filler | undefined;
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
    await checkSelectors(this.page, this.#parts.settings);
    this.#reached = await this.#search().run();
    if (this.#reached) this.#parts.journal.reached = 'form';
    else if (configuredRoles(this.#parts.settings).length > 0 && !(await this.#parts.trouble()))
      this.#reportStaleSelectors();
    return !!this.#reached;
  }

  /** Through any username steps, until the password is typed. False when the password step never came. */
  async fill(account: Account): Promise<boolean> {
    if (!this.#reached) await this.reach();
    const filler = (this.#filler ??= new Filler(this.#scene, account, this.#parts));
    // An identity provider may ask for the username again; the same site asking again has refused it.
    const origins: string[] = [];
    let found = this.#reached;
    for (let step = 0; found && step < MOST_STEPS; step++) {
      this.#noteMatches(found);
      await this.#fallBackFor(found, !!account.username && origins.length === 0);
      let login = await filler.complete();
      this.#noteMatches(login ?? found);
      if (login && !asksForPassword(login)) {
        // "Sign in" under a lone box may mean that the password box is still on its way.
        const grows = () => this.#scene.login().then((now) => now && asksForPassword(now));
        if (!CONTINUE.in(login.submit?.label)) await until(grows, this.#scene.timeLeft(1000));
        await this.#parts.beforeNext();
        const ready = await readyToPress(this.#scene, filler, this.#parts);
        login = ready?.login;
        if (ready && !asksForPassword(ready.login)) {
          origins.push(new URL(ready.login.frame.url).origin);
          await ready.press();
        }
      }
      if (filler.sent || (login && asksForPassword(login))) {
        this.#noteMatches(login ?? found);
        this.#scene.ignorePopups();
        this.#reportStaleSelectors();
        return true;
      }
      found = await this.#search(origins).run();
    }
    return false;
  }

  /** One click, or Enter, without waiting for the answer. Never twice. */
  async send(): Promise<void> {
    const { journal } = this.#parts;
    const filler = this.#filler;
    if (!filler) throw new TypeError('Fill in the login form before sending it.');
    filler.sending = true;
    let ready = await readyToPress(this.#scene, filler, this.#parts);
    // A page that is drawing itself anew has no form for a moment.
    if (!ready && !filler.sent && (await this.#search().run()))
      ready = await readyToPress(this.#scene, filler, this.#parts);
    if (filler.sent) {
      journal.sent();
      return;
    }
    if (!ready || !asksForPassword(ready.login)) return journal.fail(FAILURES.formVanished);
    await filler.guard(ready.login);
    journal.submitting();
    filler.sent = true;
    await ready.press();
  }

  async enterCode(account: Account): Promise<void> {
    await enterCode(this.#scene, await account.code());
  }

  #search(afterUsernameOn: string[] = []): FormSearch {
    return new FormSearch(this.#scene, this.#parts, afterUsernameOn);
  }

  /** For the controls that the form lacks. It may well be whole without them, so this never fails. */
  async #fallBackFor(login: Login<View>, usernameOwed: boolean): Promise<void> {
    const { fallback, trouble } = this.#parts;
    const hasTextBox = login.frame.controls.some((each) => each.kind === 'text' && isShown(each) && !isSearch(each));
    const lacking: Role[] = login.submit ? [] : ['submit'];
    if (!login.username && usernameOwed && hasTextBox) lacking.unshift('username');
    for (const role of fallback ? lacking : []) {
      if (await this.#search().ask('remembered', role)) continue;
      await until(() => this.#scene.quietMs >= 500, this.#scene.timeLeft(3000));
      if (!(await trouble())) await this.#search().ask('locate', role);
    }
  }

  #noteMatches(login: Login): void {
    for (const role of configuredRoles(this.#parts.settings)) if (login[role]?.pin === role) this.#matched.add(role);
  }

  #reportStaleSelectors(): void {
    const { settings, journal } = this.#parts;
    for (const role of configuredRoles(settings).filter((each) => !this.#matched.has(each))) {
      const name = SELECTOR_SETTINGS[role];
      const selector = plainLine(settings[name] ?? '', 80);
      journal.hint(
        `${name} (${selector}) matches nothing in a login form. Remove it, or get a new one from "loginwatch inspect".`,
      );
    }
  }
}
