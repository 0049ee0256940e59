import { expect } from '@playwright/test';
import { stripVTControlCharacters } from 'node:util';
import { activityLine, attemptLine } from '../../cli/output/lines.js';
import { statusOf } from '../../scheduler/policy/status.js';
import { test } from '../support/test.js';
import { attemptOf, EVERY, play, RULES, T0 } from './story.js';

test("an attempt is one line, and a site's words stay text in it", () => {
  const attempt = { ...attemptOf('down'), message: 'Back\r\nsoon \x1b]0;title\x07', durationMs: 2900 };
  expect(stripVTControlCharacters(attemptLine(attempt, 7))).toMatch(
    /\d\d:\d\d {2}#7 {2}down {3}Back soon ]0;title +2\.9 s$/,
  );
});

test('the last line says what the watch is doing', () => {
  const line = (change) => activityLine({ ...statusOf(play('down').state, RULES), ...change }, T0 + 3000);
  const steps = [{ name: 'open', durationMs: 1 }, { name: 'enter' }];
  const running = { number: 2, startedAt: new Date(T0).toISOString(), steps, handoff: null };
  expect(line({ nextAt: new Date(T0 + EVERY).toISOString() })).toMatch(/^Next attempt in 4 min 57 s, at /);
  expect(line({ running })).toBe('Attempt #2: enter (3 s)');
  expect(line({ running: { ...running, handoff: {} } })).toContain('waiting for you');
  expect(line({ paused: true })).toContain('Paused');
  expect(line({ finished: true, undelivered: 1 })).toBe('Delivering the alert');
});
