import { expect } from '@playwright/test';
import { readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isHeld, Lock } from '../../system/lock.js';
import { ownIdentity } from '../../system/process-identity.js';
import { RUN_SCRIPT, startProcess } from '../support/process.js';
import { test } from '../support/test.js';

const MODULE = new URL('../../system/lock.ts', import.meta.url);
const HOLD = `const { Lock } = await import('${MODULE}');
  await new Lock('.').take().then((holder) => console.log(holder ? 'refused' : 'held'));
  process.stdin.resume();`;

function contend(folder) {
  const holder = startProcess(process.execPath, [...RUN_SCRIPT, HOLD], folder);
  const answer = new Promise((resolve) => holder.child.stdout.once('data', (line) => resolve(line.trim())));
  return { ...holder, answer };
}

/** The claim of a process that differs from this one as told, last heard of an hour ago. */
function claim(folder, difference) {
  const { machine, pidSpace, pid, started } = { ...ownIdentity(), ...difference };
  const file = join(folder, `lock.${machine}.${pidSpace}.${pid}.${started}`);
  writeFileSync(file, '');
  utimesSync(file, new Date(Date.now() - 3_600_000), new Date(Date.now() - 3_600_000));
  return file;
}

test('of several that come at once, one gets the folder; killed, it loses it', async ({ folder }) => {
  const all = [contend(folder), contend(folder), contend(folder)];
  const answers = await Promise.all(all.map(({ answer }) => answer));
  const held = isHeld(folder);
  for (const { child } of all) child.kill('SIGKILL');
  await Promise.all(all.map(({ done }) => done));
  expect([held, ...answers.sort()]).toEqual([true, 'held', 'refused', 'refused']);

  const lock = new Lock(folder);
  await lock.take();
  lock.release();
  expect(readdirSync(folder)).toEqual([]);
});

test('a suspended holder keeps the folder, however long it has been silent', async ({ folder }) => {
  // oxlint-disable-next-line playwright/no-skipped-test
  test.skip(process.platform !== 'linux', 'Only Linux tells a process from a later one with its pid.');
  const holder = contend(folder);
  await holder.answer;
  holder.child.kill('SIGSTOP');
  utimesSync(join(folder, readdirSync(folder)[0]), 0, 0);
  const refusal = await new Lock(folder).take();
  holder.child.kill('SIGKILL');
  expect(refusal).toEqual({ pid: holder.child.pid, here: true });
});

const DEAD = {
  'an earlier process with this pid': { started: '1' },
  'a container before its restart': { pidSpace: 'other' },
  'a silent machine': { machine: 'other' },
};

for (const [name, difference] of Object.entries(DEAD)) {
  test(`the folder is taken over from ${name}`, async ({ folder }) => {
    claim(folder, difference);
    expect(isHeld(folder)).toBe(false);
    const lock = new Lock(folder);
    await lock.take();
    lock.release();
    expect(readdirSync(folder)).toEqual([]);
  });
}

test('another machine keeps the folder while it beats, even with a slow clock', async ({ folder }) => {
  const file = claim(folder, { machine: 'other' });
  const taking = new Lock(folder).take();
  utimesSync(file, 1, 1);
  expect(await taking).toMatchObject({ here: false });
});

test('a holder claims an emptied folder again, and gives up one that another has used', async ({ folder }) => {
  const lock = new Lock(folder, { wasUsed: () => readdirSync(folder).includes('state.json') });
  await lock.take();
  rmSync(folder, { recursive: true });
  lock.renew();
  expect([lock.lost.aborted, isHeld(folder)]).toEqual([false, true]);

  rmSync(join(folder, readdirSync(folder)[0]));
  writeFileSync(join(folder, 'state.json'), '{}');
  lock.renew();
  lock.release();
  expect(lock.lost.aborted).toBe(true);
});
