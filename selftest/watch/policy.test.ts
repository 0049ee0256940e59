import { expect } from '@playwright/test';
import { HOUR } from '../../common/duration.js';
import { challengePassed, onHandoff } from '../../scheduler/policy/challenges.js';
import { attemptCount, HISTORY_LENGTH, newState } from '../../scheduler/policy/state.js';
import { test } from '../support/test.js';
import { play, RULES, T0, TARGET } from './story.js';

const TABLES = [
  {
    rules: {},
    rows: {
      up: 'end up',
      'down offline up': '1, 1, end up',
      'later down': '4, 1',
      muchLater: '12',
      'throttled down': '3, 1',
      'limited limited down': '1, 2, 1',
      'formless offline formless formless formless': '1, 1, 1, 1 needs-you, 1',
      'down formless formless formless': '1, 1, 1, 1',
      'rejected rejected rejected': '3 needs-you, 12, end stopped',
      'rejected down rejected unclear rejected': '3 needs-you, 1, 12, 1, end stopped',
      locked: 'end stopped',
      'challenged challenged challenged challenged challenged': '2 needs-you, 4, 8, 12, 12',
      'challenged challenged down challenged': '2 needs-you, 4, 1, 2',
      code: 'end stopped',
      'unclear unclear unclear unclear down unclear': '1, 1, 6 needs-you, 6, 1, 1',
      'unclear unclear down unclear': '1, 1, 1, 1',
      'crash crash crash': '1, 1, end stopped',
      'crash crash down crash': '1, 1, 1, 1',
      noBrowser: 'end stopped',
      badFlow: 'end stopped',
      'lost rejected rejected': '1, 3 needs-you, 12',
      'rejected lost lost': '3 needs-you, 12, end stopped',
      'rejected down lost rejected': '3 needs-you, 1, 1, 12',
      'rejected crash rejected': '3 needs-you, 1, 12',
    },
  },
  { rules: { WATCH_MAX_REJECTIONS: 1 }, rows: { rejected: 'end stopped' } },
  {
    rules: { WATCH_MAX_REJECTIONS: 5 },
    rows: {
      'rejected rejected rejected': '3 needs-you, 12, 12',
      'rejected lost lost lost': '3 needs-you, 12, 12, end stopped',
    },
  },
  {
    rules: { WATCH_MAX_REJECTIONS: 'off' },
    rows: {
      'rejected rejected lost rejected rejected up': '1, 1, 1, 1, 1, end up',
      'rejected locked': '1, end stopped',
    },
  },
  {
    rules: { WATCH_MODE: 'forever' },
    rows: {
      'up down up down up': '1, 1, 1, 1, 1',
      'up down down down up up down down': '1, 1, 1 down, 1, 1 up, 1, 1, 1 down',
      'formless formless formless formless': '1, 1 down, 1 needs-you, 1',
      'rejected rejected up rejected rejected': '3 needs-you, 12, 1 up, 3 needs-you, 12',
      'challenged up challenged up': '2 needs-you, 1, 2, 1',
      'up locked': '1, end stopped',
    },
  },
  {
    rules: { WATCH_MODE: 'forever', WATCH_MAX_REJECTIONS: 'off' },
    rows: { 'rejected rejected up': '1, 1 down, 1 up' },
  },
] as const;

for (const { rules, rows } of TABLES) {
  test(`waits, alerts and stops with ${JSON.stringify(rules)}`, () => {
    const played = Object.keys(rows).map((kinds) => [kinds, play(kinds, rules).told]);
    expect(Object.fromEntries(played)).toEqual(rows);
  });
}

test('the recovery alert says how long login was down', () => {
  expect(play(`${'down '.repeat(31)}up`).alerts).toEqual([
    {
      event: 'up',
      text: 'Login to example.com works again (down 2 h 35 min, 32 attempts).',
      site: 'example.com',
      verdict: 'up',
      reason: 'signed-in',
      attempts: 32,
      downSince: '2026-03-01T12:00:00.000Z',
    },
  ]);
  expect(play('up up down down up', { WATCH_MODE: 'forever' }).alerts[1].text).toContain('down 10 min, 3 attempts');
});

test('each alert names the site and what to do', () => {
  const advice = {
    rejected: /outage.*WATCH_MAX_REJECTIONS=off.*waits 15 min/,
    'rejected rejected rejected': /after 3 rejections.*LOGIN_PASSWORD.*WATCH_MAX_REJECTIONS=off/,
    locked: /locked.*loginwatch reset/,
    code: /password accepted.*try it yourself/,
    challenged: /cannot tell.*signing in yourself/,
    'unclear unclear unclear': /LOGIN_SUCCESS_TEXT/,
    'formless formless formless': /LOGIN_URL/,
    noBrowser: /loginwatch doctor/,
  };
  for (const [kinds, pattern] of Object.entries(advice)) {
    const { text } = play(kinds).alerts.at(-1)!;
    expect(text).toMatch(pattern);
    expect(text).toContain('example.com');
  }
});

test('a hand-off is announced again only after one was passed, and not within the hour', () => {
  const handoff = { type: 'handoff-start', reason: 'human-check', message: 'A box.', waitMs: 180_000 } as const;
  const first = onHandoff(newState(TARGET), handoff, 'https://watch.test/live', RULES, T0);
  expect(first.alert).toMatchObject({ event: 'needs-you', verdict: 'challenged', attempts: 1 });
  expect(first.alert?.text).toMatch(/within 3 min, here: https:\/\/watch\.test\/live$/);
  expect(play('challenged', {}, first.state).alerts).toEqual([]);

  const again = (state, after) => onHandoff(state, handoff, undefined, RULES, T0 + after).alert?.text;
  expect(again(first.state, 48 * HOUR)).toBeUndefined();
  expect(again(challengePassed(first.state), HOUR - 1)).toBeUndefined();
  expect(again(challengePassed(first.state), HOUR)).toContain('in the browser window');
});

test('the history is bounded, and the count is not', () => {
  const { state } = play('down '.repeat(1000).trim());
  expect(state.history).toHaveLength(HISTORY_LENGTH);
  expect([attemptCount(state), state.history.at(-1)?.number]).toEqual([1000, 1000]);
});
