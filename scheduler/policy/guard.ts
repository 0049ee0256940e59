import type { Outcome } from '../../common/verdict.js';
import * as words from './alert-text.js';
import { alerting, ending, LONGEST_HOLD, once, rejectionLimit, type Decision, type Rules } from './decision.js';
import type { State } from './state.js';

/** Counts one more rejection: the watch slows down, or stops at the limit. */
export function afterRejection(before: State, outcome: Outcome, rules: Rules, now: number): Decision {
  const counted = count(before);
  const intervals = counted.account.rejections === 1 ? 3 : LONGEST_HOLD;
  const state: State = {
    ...counted,
    hold: { cause: 'rejected', from: now, intervals, askedMs: before.hold?.askedMs ?? 0 },
  };
  if (atLimit(state, rules)) return stopForRejections(state, outcome, rules);
  const text = words.rejected(state, outcome, intervals * rules.WATCH_EVERY, rejectionLimit(state, rules) ?? 0);
  return once('rejected', alerting(state, 'needs-you', outcome, text));
}

export function afterLockOut(before: State, outcome: Outcome, rules: Rules): Decision {
  const state = count(before);
  return ending(alerting(state, 'stopped', outcome, words.locked(state, outcome)), rejectionLimit(state, rules), true);
}

export function stopForRejections(state: State, outcome: Outcome, rules: Rules): Decision {
  const cause = { verdict: 'rejected', reason: outcome.reason } as const;
  const decision = alerting(state, 'stopped', cause, words.rejectedTooOften(state, outcome));
  return ending(decision, rejectionLimit(state, rules));
}

export function atLimit(state: State, rules: Rules): boolean {
  return state.account.rejections >= (rejectionLimit(state, rules) ?? Infinity);
}

/** Whether a password that was sent, and whose answer was never recorded, must be taken as rejected. */
export function countsAsRejection(state: State, rules: Rules): boolean {
  return state.account.justRejected && rejectionLimit(state, rules) !== null;
}

/** Whether a watch that stopped for rejections must stay stopped: the count has not cleared, nor the limit risen. */
export function isBarred(state: State, rules: Rules): boolean {
  if (state.ended?.verdict !== 'rejected' || state.account.rejections === 0) return false;
  const raised = (rejectionLimit(state, rules) ?? Infinity) > (state.ended.limit ?? Infinity);
  return !raised || atLimit(state, rules);
}

/** "My password is right, keep trying." */
export function trust(state: State): State {
  const ended = state.ended?.verdict === 'rejected' ? null : state.ended;
  return { ...state, ended, account: { ...state.account, trusted: true } };
}

function count(state: State): State {
  return { ...state, account: { ...state.account, rejections: state.account.rejections + 1, justRejected: true } };
}
