import { rejectionLimit, type Rules } from './decision.js';
import type { State } from './state.js';

/**
 * What asks for an attempt: the watch's own schedule, an outside scheduler, something that wants one early (a start,
 * the probe), or the user.
 */
export type Trigger = 'schedule' | 'outside' | 'early' | 'user';

/** The earliest time at which the trigger may start an attempt; Infinity for never. */
export function dueAt(state: State, rules: Rules, trigger: Trigger): number {
  if (state.ended || (state.paused && trigger !== 'user')) return Infinity;
  const every = rules.WATCH_EVERY;
  const half = every / 2;
  const held = trigger === 'user' && !protectsAccount(state) ? 0 : heldUntil(state, rules);
  const allowed = Math.max(held, state.passwordAt === null ? 0 : state.passwordAt + half);
  if (state.startedAt === null || trigger === 'early' || trigger === 'user') return allowed;

  // Half an interval, not a whole one, or a tick that follows a late one would be skipped.
  const paced = state.startedAt + half;
  if (trigger === 'outside') return Math.max(paced, allowed);
  // A tick that comes a little before the end of a wait runs late rather than not at all.
  return Math.max(Math.ceil(Math.max(paced, allowed - half) / every) * every, allowed);
}

/** When the back-off ends; 0 when there is none. */
export function heldUntil(state: State, rules: Rules): number {
  const { hold } = state;
  if (!hold) return 0;
  const waived = hold.cause === 'rejected' && rejectionLimit(state, rules) === null;
  const wait = Math.max(waived ? 0 : hold.intervals * rules.WATCH_EVERY, hold.askedMs);
  return wait > 0 ? hold.from + wait : 0;
}

/** The state as it would read had the clock been `deltaMs` further on all along, so that every wait keeps its length. */
export function shiftTimes(state: State, deltaMs: number): State {
  const shift = (time: number) => Math.max(0, time + deltaMs);
  const { startedAt, passwordAt, hold, challengeAlert } = state;
  return {
    ...state,
    startedAt: startedAt && shift(startedAt),
    passwordAt: passwordAt && shift(passwordAt),
    hold: hold && { ...hold, from: shift(hold.from) },
    challengeAlert: challengeAlert && { ...challengeAlert, at: shift(challengeAlert.at) },
  };
}

/** How far the state's latest moment lies in the future, as it does when the clock was set back between two runs. */
export function aheadBy({ startedAt, passwordAt, hold }: State, now: number): number {
  return Math.max(now, startedAt ?? 0, passwordAt ?? 0, hold?.from ?? 0) - now;
}

/** The other back-offs only spare the user and the site futile attempts, so the user may cut them short. */
function protectsAccount({ hold }: State): boolean {
  return !!hold && (hold.cause === 'rejected' || hold.cause === 'down' || hold.askedMs > 0);
}
