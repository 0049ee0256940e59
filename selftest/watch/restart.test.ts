import { expect } from '@playwright/test';
import { recover, reopen, review } from '../../scheduler/policy/restart.js';
import { attemptCount } from '../../scheduler/policy/state.js';
import { backOffEnd } from '../../scheduler/policy/timing.js';
import { test } from '../support/test.js';
import { EVERY, play, RULES, T0, TARGET } from './play.js';

const CHANGES = {
  nothing: {},
  password: { target: { fingerprint: 'salt.two' } },
  path: { target: { page: 'https://example.com/signin' } },
  site: { target: { site: 'example.org', page: 'https://example.org/login' } },
  'limit 2': { rules: { WATCH_MAX_REJECTIONS: 2 } },
  'limit 4': { rules: { WATCH_MAX_REJECTIONS: 4 } },
  forever: { rules: { WATCH_MODE: 'forever' } },
  'limit off': { rules: { WATCH_MAX_REJECTIONS: 'off' } },
};
const THRICE = 'rejected rejected rejected';
const DOUBTS = 'unclear unclear unclear';

// What happened, what the user changed, the command, and then: attempts, rejections, and what the watch does.
const ROWS = [
  ['down down', 'nothing', 'watch', 2, 0, 'tries'],
  ['down up', 'nothing', 'watch', 0, 0, 'tries'],
  ['down up', 'nothing', 'tick', 2, 0, 'ended'],
  ['down up', 'password', 'tick', 2, 0, 'ended'],
  ['down up', 'site', 'tick', 0, 0, 'tries'],
  ['rejected', 'nothing', 'watch', 1, 1, 'waits'],
  ['rejected', 'password', 'watch', 1, 0, 'tries'],
  ['rejected', 'limit off', 'tick', 1, 1, 'tries'],
  ['rejected', 'path', 'watch', 0, 1, 'waits'],
  ['rejected', 'site', 'watch', 0, 0, 'tries'],
  ['later', 'password', 'watch', 1, 0, 'waits'],
  ['rejected noBrowser', 'nothing', 'watch', 0, 1, 'tries'],
  ['rejected rejected', 'limit 2', 'watch', 2, 2, 'ended'],
  [THRICE, 'nothing', 'watch', 3, 3, 'ended'],
  [THRICE, 'path', 'watch', 3, 3, 'ended'],
  [THRICE, 'limit 2', 'watch', 3, 3, 'ended'],
  [THRICE, 'limit 4', 'watch', 0, 3, 'tries'],
  [THRICE, 'limit off', 'tick', 3, 3, 'tries'],
  [THRICE, 'password', 'watch', 0, 0, 'tries'],
  [THRICE, 'password', 'tick', 3, 0, 'tries'],
  [THRICE, 'forever', 'watch', 3, 3, 'held'],
  [DOUBTS, 'nothing', 'watch', 3, 3, 'held'],
  [DOUBTS, 'path', 'watch', 0, 3, 'held'],
  [DOUBTS, 'limit 4', 'tick', 3, 3, 'tries'],
  [DOUBTS, 'password', 'tick', 3, 0, 'tries'],
  ['unclear unclear', 'limit 2', 'tick', 2, 2, 'held'],
  ['code', 'forever', 'tick', 1, 0, 'held'],
  ['locked', 'forever', 'watch', 1, 1, 'held'],
  ['locked', 'nothing', 'watch', 1, 1, 'ended'],
  ['locked', 'password', 'watch', 0, 0, 'tries'],
] as const;

for (const [kinds, change, command, ...expected] of ROWS) {
  test(`${command} after "${kinds}", having changed ${change}`, () => {
    const played = play(kinds);
    const rules = { ...RULES, ...CHANGES[change].rules };
    const opened = reopen(
      closed(played.state),
      { ...TARGET, ...CHANGES[change].target },
      rules,
      command === 'watch',
      played.now,
    );
    const { state } = review(opened, rules, played.now) ?? { state: opened };
    expect([attemptCount(state), state.account.rejections, doing(state, rules)]).toEqual(expected);
  });
}

test('a lock-out holds even when rejections are not limited', () => {
  const rules = { ...RULES, WATCH_MAX_REJECTIONS: 'off' } as const;
  expect(reopen(closed(play('locked', rules).state), TARGET, rules, true, T0).ended).toMatchObject({ locked: true });
});

test('a watch that died between its pass and its exit is finished off, not started anew', () => {
  expect(reopen(play('up').state, TARGET, RULES, true, T0).ended).toMatchObject({ verdict: 'up' });
});

test('a new watch keeps the time of the last password, and what is still owed', () => {
  const { state, now } = play('up');
  const outbox = [{ status: 'pending' }, { status: 'delivered' }];
  const opened = reopen({ ...closed(state), outbox }, TARGET, RULES, true, T0);
  expect(opened).toMatchObject({ ended: null, passwordAt: now, outbox: [{ status: 'pending' }] });
});

test('an attempt that a crash cut short counts once it was on the page, unless the last answer was an outage', () => {
  const after = (kinds, inFlight) => {
    const { state, now } = play(kinds);
    const recovered = recover({ ...state, inFlight }, RULES, now + EVERY).state;
    return [recovered.account.rejections, recovered.passwordAt! - now, recovered.inFlight];
  };
  expect(after('rejected', 'started')).toEqual([1, 0, null]);
  expect(after('rejected', 'on-page')).toEqual([2, EVERY, null]);
  expect(after('rejected', 'submitted')).toEqual([2, 0, null]);
  expect(after('rejected down', 'submitted')).toEqual([1, 0, null]);
  expect(after('unreachable', 'submitted')[0]).toBe(1);
});

test('details are proven by a pass, also for the next watch, until they change', () => {
  const passed = closed(play('up').state);
  const after = (fingerprint) => play(DOUBTS, {}, reopen(passed, { ...TARGET, fingerprint }, RULES, true, T0)).told;
  expect([after('salt.one'), after('salt.two')]).toEqual(['1, 1, 6 needs-you', '3 needs-you, 12, hold needs-you']);
});

function closed(state) {
  return { ...state, ended: state.ended && { ...state.ended, closed: true } };
}

function doing(state, rules) {
  if (state.ended) return 'ended';
  if (state.held) return 'held';
  return backOffEnd(state, rules) > 0 ? 'waits' : 'tries';
}
