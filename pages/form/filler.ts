import type { Settings } from '../../common/settings/schema.js';
import type { Account } from '../account.js';
import type { Journal } from '../journal.js';
import type { Login } from './choose/login.js';
import { FAILURES } from './failures.js';
import { locate, type View } from './look.js';
import type { Control } from './observe.js';
import { blockPlainHttp, holdsField, insecureAddress } from './password-guard.js';
import type { Scene } from './scene.js';
import { holds, retypeWithKeys, typeInto, type Box } from './typing.js';

const MOST_ROUNDS = 8;

/** Keeps an account's details in whichever step of the login is on show. */
export class Filler {
  /** Once true, the password is never typed or sent again. */
  sent = false;
  /** A one-time code is typed only now, so that a long human check cannot outlast it. */
  sending = false;
  readonly #scene: Scene;
  readonly #account: Account;
  readonly #settings: Settings;
  readonly #journal: Journal;
  #guarded = false;
  readonly #typed = new Set<Box>();

  constructor(scene: Scene, account: Account, { settings, journal }: { settings: Settings; journal: Journal }) {
    this.#scene = scene;
    this.#account = account;
    this.#settings = settings;
    this.#journal = journal;
  }

  /**
   * Types what is missing until a look shows it all in place, since a page may clear its fields as it starts up.
   * Undefined when the form has gone, or has sent itself.
   */
  async complete(): Promise<Login<View> | undefined> {
    const scene = this.#scene;
    let usernameTries = 0;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const login = await scene.login();
      if (!login || this.sent) return undefined;
      const box = this.#missing(login, usernameTries);
      if (!box) return login;
      if (box === 'username') usernameTries++;
      if (box === 'password') await this.guard(login);
      if (await typeInto(scene, login, box, box === 'code' ? await this.#account.code() : this.#account[box])) {
        this.#typed.add(box);
      } else if (!(await scene.clearWay()) && box === 'password' && (await scene.login())?.password?.kind === 'text') {
        this.#journal.fail(FAILURES.notAPasswordBox);
      }
    }
    return this.#journal.fail(FAILURES.doesNotTakeInput);
  }

  /** For a button that only real typing enables. */
  async retype(login: Login<View>): Promise<void> {
    for (const box of ['username', 'password'] as const) {
      const field = login[box];
      if (field && !field.readOnly && !field.disabled && this.#account[box] && !this.sent) {
        await retypeWithKeys(this.#scene, locate(login.frame, field), this.#account[box]);
      }
    }
  }

  /** Runs before the password is typed as well as before the click, because the page's scripts can send it at once. */
  async guard(login: Login<View>): Promise<void> {
    const { username, password } = this.#account;
    const { page } = this.#scene;
    const secure = this.#settings.LOGIN_URL.startsWith('https:');
    const address = secure && insecureAddress(login);
    if (address) this.#journal.fail(FAILURES.insecure(address));
    if (this.#guarded) return;
    this.#guarded = true;
    if (secure) await blockPlainHttp(page, password, (url) => this.#journal.abort(FAILURES.insecure(url)));
    // Some forms send themselves once the box is full.
    page.on('request', (request) => (this.sent ||= password !== username && holdsField(request, password)));
  }

  #missing({ username, password, code }: Login, usernameTries: number): Box | undefined {
    const account = this.#account;
    if (username && !account.username && !username.value) this.#journal.fail(FAILURES.usernameNeeded);
    const hasName = (box: Control) =>
      this.#typed.has('username') ? holds(box, account.username) : box.value === account.username;
    if (username && account.username && !hasName(username)) {
      // What a page keeps in spite of us is its own doing, such as a fixed name or an added prefix.
      const insists = username.disabled || usernameTries >= (username.readOnly ? 1 : 2);
      const hasStrayPassword = this.#typed.has('password') && username.value.includes(account.password);
      if (!username.value || !insists || hasStrayPassword) return 'username';
    }
    if (!password || password.disabled) return undefined;
    if (!this.#typed.has('password') || password.kind !== 'password' || !holds(password, account.password))
      return 'password';
    return code && !code.value && this.sending && this.#settings.LOGIN_TOTP_SECRET ? 'code' : undefined;
  }
}
