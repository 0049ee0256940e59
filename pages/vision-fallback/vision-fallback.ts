import type { Locator, Page } from '@playwright/test';
import { SECOND } from '../../common/duration.js';
import type { Secrets } from '../../common/secrets.js';
import type { Settings } from '../../common/settings/schema.js';
import type { Outcome } from '../../common/verdict.js';
import { locatorFrom } from '../../browser/locators/recipe.js';
import type { StableLocator } from '../../browser/locators/stable.js';
import { pathOf } from '../answer/exchange.js';
import { look } from '../answer/sight.js';
import type { ControlRole, Fallback } from '../fallback.js';
import { SELECTOR_SETTINGS } from '../form/selectors.js';
import type { Journal } from '../journal.js';
import { within } from '../../common/wait.js';
import { bringIntoView, DESCRIPTIONS, outline, signatureIfFit } from './controls.js';
import type { Memory } from './memory.js';
import { backedFailure, READINGS, talksToTheModel, type Reading } from './reading.js';
import { isOwedToSession, type Difference } from './session-proof.js';

/** What the pages need of vision. An error with a `problem` says why there is no answer. */
export interface Eyes {
  find(description: string): Promise<StableLocator & { isWhole: boolean }>;
  choose(subject: string, choices: typeof READINGS): Promise<Reading>;
  difference: Difference;
}

interface Parts {
  page: Page;
  settings: Settings;
  secrets: Secrets;
  journal: Journal;
  memory: Memory;
  /** Missing when VISION is off. `besideWidget` allows a page whose form has a human check still to be passed. */
  openEyes?: (options: { besideWidget: boolean }) => Promise<Eyes>;
}

const LOOK_MS = 10 * SECOND;
const VISIT_MS = 20 * SECOND;

/** The stock flow's use of vision. The model only points and reads; code checks whatever it says before it counts. */
export class VisionFallback implements Fallback {
  readonly #parts: Parts;
  /** Once a call has failed, more of them would only use up the attempt's time. */
  #failed = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async remembered(role: ControlRole): Promise<Locator | undefined> {
    const { page, journal, memory } = this.#parts;
    for (const { recipe, code, signature } of memory.controls(role)) {
      const check = async () => {
        const locator = locatorFrom(page, recipe);
        return (await signatureIfFit(role, locator)) === signature ? locator : undefined;
      };
      const locator = await within(
        journal.remainingMs(LOOK_MS),
        check().catch(() => undefined),
      );
      if (!locator) continue;
      journal.hint(advice(role, code));
      return locator;
    }
    return undefined;
  }

  locate(role: ControlRole): Promise<Locator | undefined> {
    const { page, secrets, journal, memory } = this.#parts;
    return this.#attempt(async (openEyes) => {
      if (!(await bringIntoView(page, role, journal.remainingMs(LOOK_MS)))) return undefined;
      const pageOutline = await outline(page);
      if (memory.missedLately(role, pageOutline)) return undefined;
      const eyes = await openEyes({ besideWidget: role !== 'opener' });
      const { locator, code, recipe, isWhole } = await eyes.find(DESCRIPTIONS[role]).catch((error: unknown) => {
        if (isAnAnswer(error)) memory.noteMiss(role, pageOutline);
        throw error;
      });
      const signature = isWhole ? await signatureIfFit(role, locator) : undefined;
      if (signature === undefined) {
        memory.noteMiss(role, pageOutline);
        journal.hint(`Vision pointed at ${code}, which cannot be ${DESCRIPTIONS[role]}, so it was left alone.`);
        return undefined;
      }
      const holdsSecret = [code, signature].some((text) => secrets.scrub(text) !== text);
      if (!holdsSecret) memory.remember(role, { recipe, code, signature });
      journal.hint(advice(role, code));
      return locator;
    });
  }

  readAnswer(): Promise<Outcome | undefined> {
    const { page, settings, journal } = this.#parts;
    return this.#attempt(async (openEyes) => {
      const sight = await look(page, settings);
      if (!sight) return undefined;
      const eyes = await openEyes({ besideWidget: sight.form !== 'none' });
      const reading = await eyes.choose('what this page shows, just after a login was submitted', READINGS);
      if (reading.choice === 'other') return undefined;
      if (!talksToTheModel([...sight.lines, reading.quote])) {
        const failure = backedFailure(reading, sight);
        if (failure) return failure;
        const mayBeUp = reading.choice === 'signed-in' && journal.submitted && sight.form === 'none';
        const visitMs = Math.ceil(journal.remainingMs(3 * VISIT_MS) / 3);
        if (mayBeUp && !sight.asksForCode && (await isOwedToSession(page, settings, eyes.difference, visitMs))) {
          const message = `Signed in, landed on ${pathOf(sight.url)}, as vision read it`;
          return { verdict: 'up', reason: 'seen-by-vision', message };
        }
      }
      journal.hint(`Vision read the page as "${reading.choice}", but nothing backs that up, so it does not count.`);
      return undefined;
    });
  }

  /** Whatever goes wrong becomes a hint, in time for the attempt to give the verdict that it had. */
  async #attempt<T>(work: (openEyes: NonNullable<Parts['openEyes']>) => Promise<T>): Promise<T | undefined> {
    const { journal, openEyes } = this.#parts;
    if (!openEyes || this.#failed) return undefined;
    try {
      const working = work(openEyes).then((value) => ({ value }));
      const done = await within(journal.remainingMs() * 0.8, working);
      if (!done) throw new Error('Vision ran out of time.');
      return done.value;
    } catch (error) {
      this.#failed = !isAnAnswer(error);
      journal.hint(error instanceof Error ? error.message : String(error));
      return undefined;
    }
  }
}

function isAnAnswer(error: unknown): boolean {
  return error instanceof Error && 'problem' in error && ['not-found', 'unsure'].includes(String(error.problem));
}

function advice(role: ControlRole, code: string): string {
  return role === 'opener'
    ? `Vision found the way to the login form, at ${code}. If the form has an address of its own, put that in LOGIN_URL.`
    : `Vision found the ${role} control. To keep it, set ${SELECTOR_SETTINGS[role]}=${code}`;
}
