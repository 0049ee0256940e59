import type { Outcome } from '../../common/verdict.js';
import type { Fallback } from '../fallback.js';
import type { LoginForm } from '../form/login-form.js';
import type { HumanCheck } from '../human-check/human-check.js';
import type { Journal } from '../journal.js';
import { keepLooking } from '../../common/wait.js';
import { HOLD, type Evidence, type Reading } from './evidence.js';
import { judge } from './judge.js';
import type { Observer } from './observer.js';
import { Settling } from './settling.js';
import type { Traffic } from './traffic.js';

export interface AnswerParts {
  form: LoginForm;
  humanCheck: HumanCheck;
  journal: Journal;
  observer: Observer;
  traffic: Traffic;
  fallback?: Fallback;
  /** Missing when there is no LOGIN_TOTP_SECRET. */
  enterCode?: () => Promise<void>;
}

const FROZEN: Outcome = { verdict: 'down', reason: 'timeout', message: 'The page stopped responding after the login' };
const VISIT_MS = 15_000;
const FROZEN_AFTER_MS = 2000;

/** Watches the page until its answer to the login stands, seeing to a human check or a one-time code on the way. */
export async function awaitAnswer(parts: AnswerParts): Promise<Outcome> {
  const { form, journal, observer, traffic, fallback } = parts;
  const settling = new Settling();
  let latest: { reading: Reading; at: number } | undefined;

  const settled = async (): Promise<{ reading: Reading; evidence: Evidence } | undefined> => {
    if (await parts.humanCheck.clearPage()) settling.restart();
    const evidence = await observer.observe(form.page);
    if (!evidence) return undefined;
    const reading = judge(evidence);
    latest = { reading, at: performance.now() };
    if (await attend(parts, reading, evidence)) {
      settling.restart();
      return undefined;
    }
    const final = settling.isFinal(reading, evidence.now.url, traffic.quietMs());
    if (reading.wants === 'visitor' && settling.heldMs() > 200) {
      void observer.sendVisitor(form.page, evidence.now.url, journal.remainingMs(VISIT_MS));
    }
    return final ? { reading, evidence } : undefined;
  };

  const answer = await journal.inTime(keepLooking(settled, () => journal.outOfTime));
  if (!answer) {
    const fresh = latest && performance.now() - latest.at < FROZEN_AFTER_MS ? latest.reading.outcome : undefined;
    return whenTimeIsUp(fresh, judge(observer.withoutLooking()).outcome);
  }
  const { outcome } = answer.reading;
  if (outcome.verdict !== 'unclear') return outcome;
  const seen = await fallback?.readAnswer();
  // Vision may name any failure, but may find success only where nothing speaks against it.
  return seen && (seen.verdict !== 'up' || ['no-evidence', 'blank-page'].includes(outcome.reason)) ? seen : outcome;
}

/** Does what the page is waiting for, and tells whether there was anything. */
async function attend(
  { humanCheck, journal, enterCode }: AnswerParts,
  reading: Reading,
  evidence: Evidence,
): Promise<boolean> {
  if (reading.wants === 'code' && enterCode) {
    await enterCode();
    return true;
  }
  // A widget that runs on submit holds the login back. Once that has gone out, a fresh widget is of no interest.
  const heldBack =
    evidence.now.form !== 'none' && !evidence.login?.certain && !evidence.landing && !evidence.codeEntered;
  if (!heldBack || reading.holdMs < HOLD.patient) return false;
  try {
    return await humanCheck.clearWidget();
  } catch (error) {
    if (!evidence.login) journal.submitted = false;
    throw error;
  }
}

function whenTimeIsUp(latest: Outcome | undefined, byRequests: Outcome): Outcome {
  if (latest?.verdict === 'up') return { ...FROZEN, message: 'The page had not settled when the time was up' };
  if (latest) return latest;
  return byRequests.verdict === 'unclear' ? FROZEN : byRequests;
}
