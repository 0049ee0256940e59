import type { Attempt } from '../../common/attempt.js';
import { HOUR } from '../../common/duration.js';
import * as words from './alert-text.js';
import { afterChallenge, challengePassed } from './challenges.js';
import { afterLockOut, afterRejection, countsAsRejection } from './guard.js';
import { alerting, ending, once, rejectionLimit, waiting, type Decision, type Rules } from './decision.js';
import { attemptCount, CLEAR_ACCOUNT, HISTORY_LENGTH, NO_OUTAGE, type State } from './state.js';

const CANNOT_HEAL: string[] = ['no-browser', 'flow-does-not-load'];

/** What the watch does about an attempt that ended at `now`. */
export function decide(before: State, attempt: Attempt, rules: Rules, now: number): Decision {
  const state = record(before, attempt, now);
  switch (attempt.verdict) {
    case 'up':
      return afterPass(state, attempt, rules, now);
    case 'down':
      return afterFailure(state, attempt, rules);
    case 'rejected':
      if (attempt.reason === 'account-locked') return afterLockOut(state, attempt, rules);
      if (rejectionLimit(state, rules) === null) return afterFailure(state, attempt, rules);
      return afterRejection(state, attempt, rules, now);
    case 'challenged':
      return afterChallenge(state, attempt, rules, now);
    case 'unclear':
      if (state.streak < 3) return { state };
      return once('unclear', alerting(waiting(state, 6), 'needs-you', attempt, words.unclear(state, attempt)));
    case 'error':
      if (attempt.submitted && attempt.reason === 'no-result' && countsAsRejection(before, rules)) {
        const decision = afterRejection(state, attempt, rules, now);
        return decision.state.ended || state.streak < 3 ? decision : giveUp(decision.state, attempt);
      }
      return state.streak >= 3 || CANNOT_HEAL.includes(attempt.reason) ? giveUp(state, attempt) : { state };
  }
}

/** The book-keeping that is the same for every verdict. */
function record(state: State, attempt: Attempt, now: number): State {
  const { verdict } = attempt;
  const failed = verdict === 'down' || verdict === 'rejected';
  const gotThrough = verdict === 'up' || (attempt.submitted && verdict !== 'challenged');
  return {
    ...(gotThrough ? challengePassed(state) : state),
    totals: { ...state.totals, [verdict]: state.totals[verdict] + 1 },
    streak: state.history.at(-1)?.verdict === verdict ? state.streak + 1 : 1,
    formSeen: state.formSeen || attempt.reached === 'form' || attempt.submitted,
    outage: {
      ...state.outage,
      attempts: state.outage.attempts + 1,
      downSince: state.outage.downSince ?? (failed ? attempt.startedAt : null),
    },
    account: { ...state.account, justRejected: false },
    passwordAt: attempt.submitted && state.inFlight !== 'submitted' ? now : state.passwordAt,
    hold: { cause: verdict, from: now, intervals: 0, askedMs: Math.min(attempt.retryAfterMs ?? 0, HOUR) },
    inFlight: null,
    history: [...state.history, { ...attempt, number: attemptCount(state) + 1 }].slice(-HISTORY_LENGTH),
  };
}

function afterPass(state: State, attempt: Attempt, rules: Rules, now: number): Decision {
  const { alert } = alerting(state, 'up', attempt, words.recovered(state, now));
  const healed = { ...state, outage: NO_OUTAGE, account: CLEAR_ACCOUNT, hold: null };
  if (rules.WATCH_MODE === 'until-up') return ending({ state: healed, alert });
  const { told } = state.outage;
  return { state: healed, alert: told.includes('down') || told.includes('rejected') ? alert : undefined };
}

function afterFailure(before: State, attempt: Attempt, rules: Rules): Decision {
  const noForm = attempt.reason === 'no-login-form';
  const failures = before.outage.failures + 1;
  const formless = before.outage.formless + Number(noForm);
  const state = waiting({ ...before, outage: { ...before.outage, failures, formless } }, slowDown(before, attempt));
  if (rules.WATCH_MODE === 'forever' && failures >= 2 && !state.outage.told.includes('down')) {
    return once('down', alerting(state, 'down', attempt, words.wentDown(state, attempt)));
  }
  if (!noForm || formless < 3 || state.formSeen) return { state };
  return once('no-form', alerting(state, 'needs-you', attempt, words.noForm(state)));
}

/** The intervals to wait when the site says that we come too often. */
function slowDown({ history }: State, { reason, retryAfterMs }: Attempt): number {
  if (reason === 'throttled') return 3;
  const limitedAgain = reason === 'rate-limited' && history.at(-2)?.reason === reason;
  return limitedAgain && retryAfterMs === undefined ? 2 : 0;
}

function giveUp(state: State, attempt: Attempt): Decision {
  return ending(alerting(state, 'stopped', attempt, words.broken(state, attempt)));
}
