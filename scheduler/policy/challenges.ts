import type { AttemptEvent } from '../../common/events.js';
import type { Outcome } from '../../common/verdict.js';
import * as words from './alert-text.js';
import { alerting, ending, LONGEST_HOLD, waiting, type Decision, type Rules } from './decision.js';
import type { State } from './state.js';

export type Handoff = Extract<AttemptEvent, { type: 'handoff-start' }>;

export function afterChallenge(before: State, outcome: Outcome, rules: Rules, now: number): Decision {
  if (outcome.reason === 'code-sent') {
    return ending(alerting(before, 'stopped', outcome, words.codeSent(before, outcome)));
  }
  const state = waiting(before, Math.min(2 ** before.streak, LONGEST_HOLD));
  return tellOnce(alerting(state, 'needs-you', outcome, words.challenged(state, outcome)), rules, now);
}

/** The alert that goes out while the browser waits. It also stands for the `challenged` that may follow. */
export function onHandoff(state: State, handoff: Handoff, link: string | undefined, rules: Rules, now: number) {
  const cause = { verdict: 'challenged', reason: handoff.reason } as const;
  const { alert } = alerting(state, 'needs-you', cause, words.handoff(state, handoff, link));
  return tellOnce({ state, alert: { ...alert, attempts: alert.attempts + 1, link } }, rules, now);
}

export function challengePassed(state: State): State {
  return { ...state, challengeAlert: state.challengeAlert && { ...state.challengeAlert, passed: true } };
}

/** A new check is news only if the one before was passed, and even then at most once in the longest back-off. */
function tellOnce({ state, alert }: Decision, rules: Rules, now: number): Decision {
  const told = state.challengeAlert;
  const isNews = !told || (told.passed && now - told.at >= LONGEST_HOLD * rules.WATCH_EVERY);
  return isNews ? { state: { ...state, challengeAlert: { at: now, passed: false } }, alert } : { state };
}
