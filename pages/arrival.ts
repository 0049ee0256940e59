import type { Page } from '@playwright/test';
import type { Settings } from '../common/settings/schema.js';
import type { Outcome } from '../common/verdict.js';
import { describe, isPending, landingPage, loginRequest, type Exchange } from './answer/exchange.js';
import { guardAgainstFloods, MOST_RESPONSE_MB } from './answer/flood.js';
import { arrivalFailure, judgeArrival, type ArrivalEvidence } from './answer/judge-arrival.js';
import { networkFailure, requestFailure } from './answer/request-failure.js';
import { blankSight, look, type Sight } from './answer/sight.js';
import type { Traffic } from './answer/traffic.js';
import { asksForBasicAuth } from './basic-auth.js';
import type { HumanCheck } from './human-check/human-check.js';
import type { Journal } from './journal.js';
import { within } from '../common/wait.js';

export interface ArrivalParts {
  page: Page;
  settings: Settings;
  journal: Journal;
  traffic: Traffic;
  humanCheck: HumanCheck;
}

/** A stuck third-party script must not hold up a form that is already there. */
const PARSE_WAIT_MS = 10_000;
const SETTLED_MS = 1000;

/** The way to the login form: loading the page, and saying what went wrong before any password was sent. */
export class Arrival {
  readonly #parts: ArrivalParts;
  #guarded: Promise<void> | undefined;
  /** The form as first seen, and the number of requests made by then. */
  #formSeen: { sight?: Sight; exchanges: number } | undefined;

  constructor(parts: ArrivalParts) {
    this.#parts = parts;
  }

  async goTo(url: string): Promise<void> {
    const { page, journal, humanCheck } = this.#parts;
    await (this.#guarded ??= guardAgainstFloods(page, () => {
      journal.abort({
        verdict: 'down',
        reason: 'response-too-large',
        message: `The page is over ${MOST_RESPONSE_MB} MB`,
      });
    }));
    try {
      await page.goto(url, { waitUntil: 'commit', timeout: journal.remainingMs() });
      await page
        .waitForLoadState('domcontentloaded', { timeout: journal.remainingMs(PARSE_WAIT_MS) })
        .catch(() => undefined);
    } catch (error) {
      const fault = /net::\w+/.exec(String(error))?.[0];
      if (!fault) throw error;
      if (!this.#landing()?.status) journal.fail(networkFailure(fault, url));
    }
    await humanCheck.clearPage();

    const landing = this.#landing();
    if (requestFailure(landing, []) ?? landing?.status === 403) {
      const failure = requestFailure(landing, (await this.#evidence(page)).now.lines);
      if (failure) journal.fail(failure);
    }
    if (journal.reached === 'nothing') journal.reached = 'page';
  }

  /** The request that was answered with an HTTP Basic challenge, if the page is at one. */
  basicChallenge(): Exchange | undefined {
    const { settings, journal } = this.#parts;
    const landing = this.#landing();
    if (!asksForBasicAuth(landing)) return undefined;
    const { origin } = new URL(landing.url);
    if (origin !== new URL(settings.LOGIN_URL).origin) {
      const message = `${origin} asks for HTTP Basic credentials, which go only to the origin of LOGIN_URL. If they belong there, make it LOGIN_URL`;
      journal.fail({ verdict: 'down', reason: 'no-login-form', message });
    }
    journal.reached = 'form';
    return landing;
  }

  /** Call before typing, so that the site's reply to a username can be told from its standing text. */
  noteForm(sight: Sight | undefined): void {
    this.#formSeen = { sight, exchanges: this.#parts.traffic.exchanges.length };
  }

  /** True when waiting longer for a form, or for its password step, is pointless. */
  async isTroubled(page: Page): Promise<boolean> {
    if (asksForBasicAuth(this.#landing())) return true;
    if (this.#parts.traffic.quietMs() < SETTLED_MS) return false;
    return !!arrivalFailure(await this.#evidence(page));
  }

  /** The verdict when there is no form, or no password step. */
  async verdict(page: Page): Promise<Outcome> {
    return judgeArrival(await this.#evidence(page));
  }

  /** The verdict when a step ran out of time or the page died under it. */
  stalled(step: string): Outcome {
    const landing = this.#landing();
    const message = isPending(landing)
      ? `No answer to ${describe(landing)}`
      : `The page stopped responding at the step "${step}"`;
    return requestFailure(landing, []) ?? { verdict: 'down', reason: 'timeout', message };
  }

  async #evidence(page: Page): Promise<ArrivalEvidence> {
    const { settings, traffic } = this.#parts;
    const now = (await within(SETTLED_MS * 3, look(page, settings))) ?? blankSight(page.url());
    const seen = this.#formSeen;
    const afterUsername = seen && {
      before: seen.sight,
      request: loginRequest(traffic.exchanges.slice(seen.exchanges), now.url),
    };
    return {
      now,
      landing: this.#landing(),
      afterUsername,
      downText: settings.LOGIN_DOWN_TEXT,
      rejectedText: settings.LOGIN_REJECTED_TEXT,
    };
  }

  #landing(): Exchange | undefined {
    return landingPage(this.#parts.traffic.exchanges);
  }
}
