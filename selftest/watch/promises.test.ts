import { expect } from '@playwright/test';
import fc from 'fast-check';
import { HOUR } from '../../common/duration.js';
import { recover, reopen, review } from '../../scheduler/policy/restart.js';
import { decide } from '../../scheduler/policy/decide.js';
import { newState, stateSchema } from '../../scheduler/policy/state.js';
import { aheadBy, dueAt, shiftTimes } from '../../scheduler/policy/timing.js';
import { test } from '../support/test.js';
import { ALL_KINDS, attemptOf, EVERY, RULES, T0, TARGET } from './play.js';

// Kinds that do not end a watch are repeated, so that histories get long.
const kinds = [
  ...ALL_KINDS,
  ...Array(3).fill(['down', 'rejected', 'challenged', 'unclear', 'lost', 'timeout', 'vague']).flat(),
];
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
    state = reopen(stateSchema.parse(JSON.parse(JSON.stringify(state))), TARGET, settings, false, now);
    state = shiftTimes(state, -aheadBy(state, now));
    state = review(state, settings, now)?.state ?? state;
    if (state.ended || state.held) break;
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
function outages(log, isEnd = passed) {
  const parts = [[]];
  for (const step of log) {
    if (isEnd(step)) parts.push([]);
    else parts.at(-1).push(step);
  }
  return parts;
}

const passed = (step) => step.kind === 'up' && !step.killed;
const accepted = (step) => passed(step) || (step.accepted && !step.killed);
const pairs = (steps) => steps.slice(1).map((step, index) => [steps[index], step]);

const PROMISES = {
  'only a pass alerts up': (log) => log.every((step) => step.alert?.event !== 'up' || passed(step)),

  'a watch never ends without an alert, and until-up ends at its first pass': (log, { WATCH_MODE }) =>
    log.every(
      (step) => !!step.state.ended === (step.alert?.event === 'stopped' || (passed(step) && WATCH_MODE === 'until-up')),
    ) && log.every((step) => !step.state.ended || step.alert),

  'no two passwords go out within half an interval': (log) =>
    pairs(log.filter((step) => step.submitted)).every(([a, b]) => b.ended - a.ended >= EVERY / 2),

  'the site never rejects more passwords than the limit before it accepts one': (
    log,
    { WATCH_MAX_REJECTIONS: limit },
  ) =>
    limit === 'off' ||
    outages(log, accepted).every(
      (steps) => steps.filter((step) => step.verdict === 'rejected' && !step.killed).length <= limit,
    ),

  'unproven details that get no clear outage go out no more often than the limit': (
    log,
    { WATCH_MAX_REJECTIONS: limit },
  ) => {
    const unproven = outages(log)[0];
    const counted = (step) =>
      step.submitted && !step.killed && !step.accepted && !['down', 'timeout'].includes(step.kind);
    return limit === 'off' || outages(unproven, accepted).every((steps) => steps.filter(counted).length <= limit);
  },

  'a clear outage never ends or holds a watch': (log) =>
    log.every(
      (step) =>
        step.killed ||
        !['down', 'unreachable', 'limited', 'later', 'offline'].includes(step.kind) ||
        !(step.state.ended || step.state.held),
    ),

  'no watch holds without an alert, and forever ends only on a fault of its own': (log, { WATCH_MODE }) =>
    log.every(
      ({ state, alert }) =>
        (!state.held || alert?.event === 'needs-you') &&
        (WATCH_MODE !== 'forever' || !state.ended || state.ended.verdict === 'error'),
    ),

  'only an accepted password is called so': (log) =>
    log.every((step) => step.submitted || !step.alert?.text.includes('password accepted')),

  'nothing follows a lock-out, a sent code or a demand': (log) =>
    log.slice(0, -1).every((step) => step.killed || !['locked', 'code', 'demand'].includes(step.kind)),

  'nothing cuts short the wait after a rejection, a throttle or a Retry-After': (log, { WATCH_MAX_REJECTIONS }) =>
    pairs(log).every(([a, b]) => {
      const slow = a.kind === 'throttled' || (a.kind === 'rejected' && WATCH_MAX_REJECTIONS !== 'off');
      return a.killed || b.began - a.ended >= Math.max(slow ? 3 * EVERY : 0, Math.min(a.retryAfterMs ?? 0, HOUR));
    }),

  'a watch that has neither ended nor held is due again within the longest back-off': (log, settings) =>
    log.every(
      ({ state, startedAt }) =>
        state.ended || state.held || dueAt(state, settings, 'schedule') - Date.parse(startedAt) <= HOUR + 2 * EVERY,
    ),

  'between passes, no alert is repeated': (log) =>
    outages(log).every((steps) => {
      const alerts = steps.flatMap(({ alert }) =>
        alert && alert.verdict !== 'challenged' && alert.reason !== 'looks-back' ? [alert] : [],
      );
      return new Set(alerts.map(({ text }) => text)).size === alerts.length;
    }),

  'a site that keeps changing is told of at most once an hour': (log) =>
    outages(log).every((steps) =>
      pairs(steps.filter(({ alert }) => alert?.reason === 'looks-back')).every(([a, b]) => b.ended - a.ended >= HOUR),
    ),
};

for (const [name, promise] of Object.entries(PROMISES)) {
  test(`over random histories, ${name}`, () => {
    expect(holds(promise)).toBe(true);
  });
}

test('a wrong password goes out exactly as often as the limit, however it is answered and the watch is killed', () => {
  const answer = fc.constantFrom(
    'rejected',
    'unclear',
    'vague',
    'forbidden',
    'throttled',
    'tokenRefused',
    'unheardOf',
    'lost',
  );
  const wrong = fc.tuple(move, answer).map(([one, kind]) => ({ ...one, kind }));
  const property = fc.property(
    fc.array(wrong, { minLength: 5 }),
    fc.constantFrom('until-up', 'forever'),
    (moves, WATCH_MODE) => run(moves, { ...RULES, WATCH_MODE }).length === 3,
  );
  expect(fc.defaultReportMessage(fc.check(property, { seed: 20260301, numRuns: 300 })) ?? true).toBe(true);
});
