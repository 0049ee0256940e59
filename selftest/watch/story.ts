import type { Attempt } from '../../common/attempt.js';
import { MINUTE } from '../../common/duration.js';
import { decide } from '../../scheduler/policy/decide.js';
import type { Rules } from '../../scheduler/policy/decision.js';
import { newState } from '../../scheduler/policy/state.js';
import { dueAt, heldUntil } from '../../scheduler/policy/timing.js';

export const EVERY = 5 * MINUTE;
export const T0 = Date.parse('2026-03-01T12:00:00Z');
export const RULES: Rules = { WATCH_EVERY: EVERY, WATCH_MODE: 'until-up', WATCH_MAX_REJECTIONS: 3 };
export const TARGET = { site: 'example.com', page: 'https://example.com/login', fingerprint: 'salt.one' };

const unsent = { submitted: false, reached: 'nothing' } as const;
const KINDS = {
  up: { verdict: 'up', reason: 'signed-in' },
  down: { verdict: 'down', reason: 'server-error' },
  offline: { verdict: 'down', reason: 'no-connection', ...unsent },
  formless: { verdict: 'down', reason: 'no-login-form', submitted: false, reached: 'page' },
  throttled: { verdict: 'down', reason: 'throttled' },
  limited: { verdict: 'down', reason: 'rate-limited', ...unsent },
  later: { verdict: 'down', reason: 'maintenance', retryAfterMs: 20 * MINUTE, ...unsent },
  muchLater: { verdict: 'down', reason: 'maintenance', retryAfterMs: 1e15, ...unsent },
  rejected: { verdict: 'rejected', reason: 'wrong-credentials' },
  locked: { verdict: 'rejected', reason: 'account-locked' },
  challenged: { verdict: 'challenged', reason: 'human-check', ...unsent },
  code: { verdict: 'challenged', reason: 'code-sent' },
  unclear: { verdict: 'unclear', reason: 'no-evidence' },
  crash: { verdict: 'error', reason: 'no-result', ...unsent },
  lost: { verdict: 'error', reason: 'no-result' },
  noBrowser: { verdict: 'error', reason: 'no-browser', ...unsent },
  badFlow: { verdict: 'error', reason: 'flow-does-not-load', ...unsent },
} as const;
export type Kind = keyof typeof KINDS;
export const ALL_KINDS = Object.keys(KINDS) as Kind[];

export function attemptOf(kind: Kind, at = T0): Attempt {
  const run = { startedAt: new Date(at).toISOString(), durationMs: 0, steps: [], reportDir: null };
  return { message: 'The site said "so"', submitted: true, reached: 'form', hints: [], ...run, ...KINDS[kind] };
}

/** Plays attempts, each as soon as it is due. Each step of `told` is the wait in intervals or "end", and any alert. */
export function play(kinds: string, overrides: Partial<Rules> = {}, state = newState(TARGET)) {
  const rules = { ...RULES, ...overrides };
  const told = [];
  const alerts = [];
  let now = T0;
  for (const kind of kinds.split(' ') as Kind[]) {
    now = Math.max(now, dueAt(state, rules, 'schedule'));
    const { state: next, alert } = decide({ ...state, startedAt: now }, attemptOf(kind, now), rules, now);
    state = next;
    const wait = Math.max(1, (heldUntil(state, rules) - now) / EVERY);
    told.push([state.ended ? 'end' : wait, alert?.event].filter(Boolean).join(' '));
    if (alert) alerts.push(alert);
  }
  return { state, now, alerts, told: told.join(', ') };
}
