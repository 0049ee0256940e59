import type { Outcome } from '../../common/verdict.js';
import { afterRejection, atLimit, countsAsRejection, isBarred, stopForRejections } from './guard.js';
import type { Decision, Rules } from './decision.js';
import { CLEAR_ACCOUNT, newState, type State, type Target } from './state.js';

const UNANSWERED: Outcome = {
  verdict: 'rejected',
  reason: 'no-result',
  message: 'The last attempt was cut short before its answer, and counts as a rejection like the one before it.',
};

/** The state that a process starts from. Only a plain `watch` starts anew after a finished watch. */
export function reopen(saved: State, target: Target, rules: Rules, startsAnew: boolean): State {
  const owed = saved.outbox.filter(({ status }) => status === 'pending');
  if (saved.target.site !== target.site) return { ...newState(target), outbox: owed };

  const state = saved.target.fingerprint === target.fingerprint ? saved : withNewCredentials(saved, target);
  if (isBarred(state, rules)) return { ...state, target };
  const lifted = state.ended?.verdict === 'rejected';
  const hold = lifted ? null : state.hold;

  if (state.target.page !== target.page || (startsAnew && (lifted || state.ended?.closed))) {
    const { account, passwordAt, inFlight } = state;
    const formSeen = state.formSeen && state.target.page === target.page;
    return { ...newState(target), account, passwordAt, inFlight, hold, formSeen, outbox: owed };
  }
  // The user has done what the `stopped` alert asked for, so the same watch goes on.
  return lifted ? { ...state, ended: null, hold } : state;
}

/** Settles an attempt that never got a result, because the watch itself was stopped or killed. */
export function afterInterruption(before: State, submitted: boolean, rules: Rules, now: number): Decision {
  const state = { ...before, inFlight: null };
  if (!submitted) return { state };
  const sent = { ...state, passwordAt: before.inFlight === 'submitted' ? state.passwordAt : now };
  return countsAsRejection(sent, rules) ? afterRejection(sent, UNANSWERED, rules, now) : { state: sent };
}

/** Deals with what the process before this one left unfinished, and with a limit that has been lowered since. */
export function recover(state: State, rules: Rules, now: number): Decision {
  // A watch can die between the password going out and its hearing of it, so from the page on it may have gone.
  const decision = afterInterruption(state, state.inFlight === 'on-page' || state.inFlight === 'submitted', rules, now);
  if (decision.state.ended || !atLimit(decision.state, rules)) return decision;
  const last = state.history.findLast(({ verdict }) => verdict === 'rejected');
  return stopForRejections(decision.state, last ?? UNANSWERED, rules);
}

function withNewCredentials(state: State, { fingerprint }: Target): State {
  return {
    ...state,
    target: { ...state.target, fingerprint },
    account: CLEAR_ACCOUNT,
    hold: state.hold?.cause === 'down' ? state.hold : null,
    outage: { ...state.outage, told: state.outage.told.filter((topic) => topic !== 'rejected') },
  };
}
