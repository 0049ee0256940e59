import { expect } from '@playwright/test';
import fc from 'fast-check';
import { HOUR } from '../../common/duration.js';
import { recover, reopen } from '../../scheduler/policy/restart.js';
import { decide } from '../../scheduler/policy/decide.js';
import { newState, stateSchema } from '../../scheduler/policy/state.js';
import { aheadBy, dueAt, shiftTimes } from '../../scheduler/policy/timing.js';
import { test } from '../support/test.js';
import { ALL_KINDS, attemptOf, EVERY, RULES, T0, TARGET } from './story.js';

// Kinds that do not end a watch are repeated, so that histories get long.
const kinds = [...ALL_KINDS, ...Array(3).fill(['down', 'rejected', 'challenged', 'unclear', 'lost']).flat()];
const move = fc.record({
  kind: fc.constantFrom(...kinds),
  trigger: fc.constantFrom('schedule', 'outside', 'early', 'user'),
  lateMs: fc.oneof(fc.constant(0), fc.nat(2 * EVERY)),
  toPasswordMs: fc.nat(EVERY),
  /** The watch is killed once the password is out, and started again. */
  killed: fc.integer({ min: 0, max: 5 }).map((n) => n === 0),
  /** The clock is set back while no watch runs. */
  setBackMs: fc.oneof({ weight: 5, arbitrary: fc.constant(0) }, fc.nat(5 * HOUR)),
});
const rules = fc.record({
  WATCH_EVERY: fc.constant(EVERY),
  WATCH_MODE: fc.constantFrom('until-up', 'forever'),
  WATCH_MAX_REJECTIONS: fc.constantFrom(1, 2, 3, 5, 'off'),
});

/** Every attempt of a watch that is restarted between any two, with true times that no clock change touches. */
function run(moves, settings) {
  const log = [];
  let state = newState(TARGET);
  let now = T0;
  let skew = 0;
  for (const { kind, trigger, lateMs, toPasswordMs, killed, setBackMs } of moves) {
    now -= setBackMs;
    skew += setBackMs;
    state = reopen(stateSchema.parse(JSON.parse(JSON.stringify(state))), TARGET, settings, false);
    state = shiftTimes(state, -aheadBy(state, now));
    if (state.ended) break;
    now = Math.max(now, dueAt(state, settings, trigger)) + lateMs;
    const attempt = attemptOf(kind, now);
    const began = now + skew;
    state = { ...state, startedAt: now, inFlight: 'started' };
    now += toPasswordMs;
    if (attempt.submitted) state = { ...state, inFlight: 'submitted', passwordAt: now };
    const decision = killed ? recover(state, settings, now) : decide(state, attempt, settings, now);
    state = decision.state;
    log.push({ ...attempt, kind, killed, began, ended: now + skew, alert: decision.alert, state });
  }
  return log;
}

/** Checks one promise over random histories. */
function holds(promise) {
  const history = fc.array(move, { maxLength: 40, size: 'max' });
  const property = fc.property(history, rules, (moves, settings) => promise(run(moves, settings), settings));
  const result = fc.check(property, { seed: 20260301, numRuns: 300 });
  return fc.defaultReportMessage(result) ?? true;
}

/** The stretches between passes. */
function outages(log) {
  const parts = [[]];
  for (const step of log) {
    if (passed(step)) parts.push([]);
    else parts.at(-1).push(step);
  }
  return parts;
}

const passed = (step) => step.kind === 'up' && !step.killed;
const pairs = (steps) => steps.slice(1).map((step, index) => [steps[index], step]);

const PROMISES = {
  'only a pass alerts up': (log) => log.every((step) => step.alert?.event !== 'up' || passed(step)),

  'a watch never ends without an alert, and until-up ends at its first pass': (log, { WATCH_MODE }) =>
    log.every(
      (step) => !!step.state.ended === (step.alert?.event === 'stopped' || (passed(step) && WATCH_MODE === 'until-up')),
    ) && log.every((step) => !step.state.ended || step.alert),

  'no two passwords go out within half an interval': (log) =>
    pairs(log.filter((step) => step.submitted)).every(([a, b]) => b.ended - a.ended >= EVERY / 2),

  'the site never rejects more passwords than the limit between passes': (log, { WATCH_MAX_REJECTIONS: limit }) =>
    limit === 'off' ||
    outages(log).every((steps) => steps.filter((step) => step.verdict === 'rejected' && !step.killed).length <= limit),

  'nothing follows a lock-out or a sent code': (log) =>
    log.slice(0, -1).every((step) => step.killed || (step.kind !== 'locked' && step.kind !== 'code')),

  'nothing cuts short the wait after a rejection, a throttle or a Retry-After': (log, { WATCH_MAX_REJECTIONS }) =>
    pairs(log).every(([a, b]) => {
      const slow = a.kind === 'throttled' || (a.kind === 'rejected' && WATCH_MAX_REJECTIONS !== 'off');
      return a.killed || b.began - a.ended >= Math.max(slow ? 3 * EVERY : 0, Math.min(a.retryAfterMs ?? 0, HOUR));
    }),

  'a watch that has not ended is due again within the longest back-off': (log, settings) =>
    log.every(
      ({ state, startedAt }) =>
        state.ended || dueAt(state, settings, 'schedule') - Date.parse(startedAt) <= HOUR + 2 * EVERY,
    ),

  'between passes, each trouble but a human check is alerted once': (log) =>
    outages(log).every((steps) => {
      const alerts = steps.flatMap(({ alert }) => (alert && alert.verdict !== 'challenged' ? [alert] : []));
      return new Set(alerts.map(({ event, verdict }) => `${event} ${verdict}`)).size === alerts.length;
    }),

  'human checks are alerted at most once an hour': (log) =>
    pairs(log.filter(({ alert }) => alert?.event === 'needs-you' && alert.verdict === 'challenged')).every(
      ([a, b]) => b.ended - a.ended >= HOUR,
    ),
};

for (const [name, promise] of Object.entries(PROMISES)) {
  test(`over random histories, ${name}`, () => {
    expect(holds(promise)).toBe(true);
  });
}

test('a wrong password is sent at most as often as the limit allows, however the watch is killed', () => {
  const wrong = move.map((one) => ({ ...one, kind: one.lateMs % 3 === 1 ? 'lost' : 'rejected' }));
  const property = fc.property(move, fc.array(wrong, { minLength: 5 }), (first, rest) => {
    expect(run([{ ...first, kind: 'rejected', killed: false }, ...rest], RULES)).toHaveLength(3);
  });
  fc.assert(property, { seed: 20260301 });
});
