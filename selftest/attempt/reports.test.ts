import { expect } from '@playwright/test';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { keepReport, latestReport, REPORT_LIMITS, surplusReports } from '../../scheduler/attempt/reports.js';
import { test } from '../support/test.js';

const VERDICTS = { d: 'down', u: 'up', r: 'rejected' };

// One letter a report, oldest first; a dot is one that goes.
for (const [name, history, limits, kept] of [
  ['the latest and each change', 'dddrrrdddd', { latest: 2, count: 9, bytes: 99 }, 'd..r..d.dd'],
  ['the newest changes within the count', 'dudududd', { latest: 2, count: 3, bytes: 99 }, '.....udd'],
  ['changes before the latest few within the size', 'dduuuu', { latest: 4, count: 9, bytes: 3 }, 'd.u..u'],
  ['the newest, however large', 'du', { latest: 2, count: 9, bytes: 0 }, '.u'],
] as const) {
  test(`pruning keeps ${name}`, () => {
    const reports = [...history].map((letter, at) => ({
      name: `${at}-20261225T100000Z-${VERDICTS[letter]}`,
      bytes: 1,
    }));
    const surplus = surplusReports(reports, limits);
    expect(reports.map(({ name }, at) => (surplus.includes(name) ? '.' : history[at])).join('')).toBe(kept);
  });
}

test('reports stay bounded and in order while the clock runs backwards', async ({ folder }) => {
  const root = join(folder, 'reports');
  mkdirSync(join(root, 'half-copied.partial'), { recursive: true });
  writeFileSync(join(root, 'notes.txt'), 'not ours');
  let last = '';
  for (let minute = 59; minute > 30; minute--) {
    mkdirSync(join(folder, 'new'));
    last = await keepReport(join(folder, 'new'), folder, {
      startedAt: `2026-12-25T10:${minute}:00.000Z`,
      verdict: 'down',
    });
  }
  expect(await latestReport(folder)).toBe(last);
  expect(readdirSync(root)).toHaveLength(REPORT_LIMITS.latest + 2);
  expect(readdirSync(root)).toEqual(expect.arrayContaining(['000001-20261225T105900Z-down', 'notes.txt']));
});
