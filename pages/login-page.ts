import { errors, test, type Page } from '@playwright/test';
import type { Outcome } from '../common/verdict.js';
import type { Account } from './account.js';
import { awaitAnswer } from './answer/await-answer.js';
import { HOLD } from './answer/evidence.js';
import { judge } from './answer/judge.js';
import { Observer, type ObserverParts } from './answer/observer.js';
import { Arrival } from './arrival.js';
import { answerOneChallenge } from './basic-auth.js';
import type { Fallback } from './fallback.js';
import { LoginForm } from './form/login-form.js';
import type { HumanCheck } from './human-check/human-check.js';
import { VerdictError, type Journal } from './journal.js';
import { until, within } from '../common/wait.js';

export interface LoginPageParts extends ObserverParts {
  page: Page;
  journal: Journal;
  humanCheck: HumanCheck;
  fallback?: Fallback;
}

/** Lets a step's own deadline speak first, since it knows more about what went wrong. */
const GRACE_MS = 700;
const SNAPSHOT_MS = 300;

/** A site's login, from its address to its answer. A step that cannot go on ends the flow with its verdict. */
export class LoginPage {
  readonly #parts: LoginPageParts;
  readonly #arrival: Arrival;
  readonly #observer: Observer;
  readonly #form: LoginForm;
  #account: Account | undefined;
  #sent = false;

  constructor(parts: LoginPageParts) {
    const { humanCheck } = parts;
    this.#parts = parts;
    this.#observer = new Observer(parts);
    this.#arrival = new Arrival(parts);
    this.#form = new LoginForm({
      ...parts,
      beforeNext: async () => {
        await humanCheck.clearPage();
        await humanCheck.clearWidget();
      },
      trouble: () => this.#arrival.isTroubled(this.#form.page),
    });
  }

  /** Goes to the login page, and through a full-page human check if there is one. */
  async open(url = this.#parts.settings.LOGIN_URL): Promise<void> {
    await this.#step('open', async () => {
      await this.#observer.noteCookies(this.#parts.page);
      await this.#arrival.goTo(url);
    });
  }

  /** Finds the form and types the details, without sending the password. */
  async enter(account: Account): Promise<void> {
    await this.#step('enter', async () => {
      this.#account = account;
      if (this.#arrival.basicChallenge()) return;
      if ((await this.#form.reach()) || (await this.#reachSignedOut())) {
        this.#arrival.noteForm(await this.#observer.noteSignedOut(this.#form.page));
        if (await this.#form.fill(account)) return;
      }
      // A "Sign in" link may lead to HTTP Basic as well.
      if (this.#arrival.basicChallenge()) return;
      const [outcome] = await Promise.all([this.#arrival.verdict(this.#form.page), this.#showInTrace()]);
      this.#parts.journal.fail(outcome);
    });
  }

  /** Sends the password, once. */
  async submit(): Promise<void> {
    await this.#step('submit', async () => {
      const { page, humanCheck, journal } = this.#parts;
      const account = this.#account;
      if (!account || this.#sent) {
        const message = 'Call loginPage.submit() once, after loginPage.enter(account)';
        return journal.fail({ verdict: 'error', reason: 'flow-does-not-load', message });
      }
      this.#sent = true;
      const challenge = this.#arrival.basicChallenge();
      if (challenge) return this.#answerBasic(challenge.url, account);

      page.on('dialog', this.#observer.onDialog);
      // Some forms send themselves once they are full, and the page may be the answer already.
      if (!journal.submitted) {
        await this.#observer.noteSignedOut(this.#form.page);
        await humanCheck.clearWidget();
        this.#observer.noteSending('form');
      }
      await this.#form.send();
    });
  }

  /** Waits for the site's answer and gives the verdict. `expect(loginPage).toBeSignedIn()` asserts on it. */
  async answer(): Promise<Outcome> {
    const { page, journal, settings } = this.#parts;
    const account = this.#account;
    const enterCode =
      account && settings.LOGIN_TOTP_SECRET
        ? async () => {
            this.#observer.noteSending('code');
            await this.#form.enterCode(account);
          }
        : undefined;
    try {
      const parts = { ...this.#parts, form: this.#form, observer: this.#observer, enterCode };
      const read = () => awaitAnswer(parts).finally(() => this.#showInTrace());
      return (journal.outcome = await this.#step('read the answer', read, Infinity));
    } finally {
      page.off('dialog', this.#observer.onDialog);
    }
  }

  /** A quick reading of what the site has said, for a flow that makes its own assertions. */
  glance(): Promise<Outcome | undefined> {
    return until(async () => {
      const evidence = await this.#observer.observe(this.#form.page).catch(() => undefined);
      const reading = evidence && judge(evidence);
      return (
        reading && (reading.holdMs < HOLD.patient || this.#parts.traffic.quietMs() > HOLD.moment) && reading.outcome
      );
    }, HOLD.patient);
  }

  /** A kept cookie may hold an earlier session, which hides the form for as long as it lasts. */
  async #reachSignedOut(): Promise<boolean> {
    const { page, journal, settings } = this.#parts;
    const kept = this.#observer.keptCookies;
    if (kept.length === 0 || (await this.#arrival.verdict(page)).reason !== 'no-login-form') return false;
    for (const { name } of kept) await page.context().clearCookies({ name });
    let found = false;
    try {
      await this.#observer.noteCookies(page);
      await this.#arrival.goTo(settings.LOGIN_URL);
      found = await this.#form.reach();
      if (found)
        journal.hint('A cookie in LOGIN_KEEP_COOKIES held a session, so none was used. Take it off that list.');
      return found;
    } finally {
      if (!found) await page.context().addCookies(kept);
    }
  }

  async #answerBasic(url: string, { username, password }: Account): Promise<void> {
    const { page, journal } = this.#parts;
    const { origin } = new URL(url);
    await answerOneChallenge(page, origin, { username, password });
    journal.submitting();
    this.#observer.noteSending({ basicOrigin: origin });
    // What became of the request is in the traffic, for the verdict to use.
    await page.goto(url, { waitUntil: 'commit', timeout: journal.remainingMs() }).catch(() => undefined);
  }

  /** Looks are not traced, so a step that ends in one would not show the page that it judged. Any script does that. */
  async #showInTrace(): Promise<void> {
    await within(
      SNAPSHOT_MS,
      this.#form.page.evaluate('"The page as it was judged"').catch(() => undefined),
    );
  }

  #step<T>(name: string, body: () => Promise<T>, graceMs = GRACE_MS): Promise<T> {
    const { journal, page } = this.#parts;
    const guarded = async () => {
      try {
        const done = await journal.inTime(
          body().then((value) => ({ value })),
          graceMs,
        );
        if (done) return done.value;
      } catch (error) {
        if (error instanceof VerdictError) throw error;
        if (!(error instanceof errors.TimeoutError) && !isPageTrouble(error, page)) throw error;
      }
      return journal.fail(this.#arrival.stalled(name));
    };
    return test.step(name, guarded, { box: true });
  }
}

/** The page crashed, or went elsewhere in the middle of an action: the site's doing, not the flow's. */
function isPageTrouble(error: unknown, page: Page): boolean {
  const alive = page.context().browser()?.isConnected();
  return (
    !!alive && error instanceof Error && /crashed|context was destroyed|detached|not attached/i.test(error.message)
  );
}
