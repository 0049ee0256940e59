import type { Rules } from './decision.js';
import { rejectionLimit } from './guard.js';
import type { State } from './state.js';

/**
 * What asks for an attempt: the watch's own schedule, an outside scheduler, something that wants one early (a start,
 * the probe), or the user.
 */
export type Trigger = 'schedule' | 'outside' | 'early' | 'user';

/** The earliest time at which the trigger may start an attempt; Infinity for never. Ticks lie `offsetMs` after each multiple of the interval. */
export function dueAt(state: State, rules: Rules, trigger: Trigger, offsetMs = 0): number {
  if (state.ended || state.held) return Infinity;
  const every = rules.WATCH_EVERY;
  const half = every / 2;
  const pausedUntil = state.paused && trigger !== 'user' ? (state.paused.until ?? Infinity) : 0;
  const waitsUntil = trigger === 'user' && !protectsAccount(state) ? 0 : backOffEnd(state, rules);
  const allowed = Math.max(pausedUntil, waitsUntil, state.passwordAt === null ? 0 : state.passwordAt + half);
  if (state.startedAt === null || trigger === 'early' || trigger === 'user') return allowed;

  // Half an interval, not a whole one, or a tick that follows a late one would be skipped.
  const paced = state.startedAt + half;
  if (trigger === 'outside') return Math.max(paced, allowed);
  // A tick that comes a little before the end of a wait runs late rather than not at all.
  const tick = Math.ceil((Math.max(paced, allowed - half) - offsetMs) / every) * every + offsetMs;
  return Math.max(tick, allowed);
}

/** 0 when there is no back-off. */
export function backOffEnd(state: State, rules: Rules): number {
  const { backOff } = state;
  if (!backOff) return 0;
  const waived = backOff.cause === 'rejected' && rejectionLimit(state, rules) === null;
  const wait = Math.max(waived ? 0 : backOff.intervals * rules.WATCH_EVERY, backOff.askedMs);
  return wait > 0 ? backOff.from + wait : 0;
}

/** Where in the interval the nth watch ticks: 0, 1/2, 1/4, 3/4, 1/8 ... However many there are, they lie evenly. */
export function spread(index: number): number {
  return index === 0 ? 0 : ((index % 2) + spread(Math.floor(index / 2))) / 2;
}

/** The state as it would read had the clock been `deltaMs` further on all along, so that every wait keeps its length. */
export function shiftTimes(state: State, deltaMs: number): State {
  const shift = <Time extends number | null>(time: Time) => (time && Math.max(1, time + deltaMs)) as Time;
  const { backOff, challengeAlert, paused, outage, account, probe } = state;
  return {
    ...state,
    startedAt: shift(state.startedAt),
    passwordAt: shift(state.passwordAt),
    backOff: backOff && { ...backOff, from: shift(backOff.from) },
    challengeAlert: challengeAlert && { ...challengeAlert, at: shift(challengeAlert.at) },
    paused: paused && { ...paused, until: shift(paused.until) },
    outage: { ...outage, downAlertAt: shift(outage.downAlertAt), lookedBackAt: shift(outage.lookedBackAt) },
    account: { ...account, clearedAt: shift(account.clearedAt) },
    probe: { ...probe, notBefore: shift(probe.notBefore) },
  };
}

/** How far the state's latest moment lies in the future, as it does when the clock was set back between two runs. */
export function aheadBy({ startedAt, passwordAt, backOff }: State, now: number): number {
  return Math.max(now, startedAt ?? 0, passwordAt ?? 0, backOff?.from ?? 0) - now;
}

/** The other back-offs only spare the user and the site futile attempts, so the user may cut them short. */
function protectsAccount({ backOff }: State): boolean {
  return !!backOff && (backOff.cause === 'rejected' || backOff.cause === 'down' || backOff.askedMs > 0);
}
