import { expect } from '@playwright/test';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from '../support/test.js';
import { makeProject, ownTemp } from '../support/project.js';
import { ACCOUNT, portal } from './portal.js';

test('Ctrl+C ends the attempt, and leaves neither a process nor a raw trace', async ({ cli, folder, serve }) => {
  const temp = ownTemp(folder);
  const site = await serve(portal({ 'POST /session': () => void check.child.kill('SIGINT') }));

  const check = cli.start(['check', '--json'], { ...ACCOUNT, ...temp.env, LOGIN_URL: `${site.url}/login` });
  const { code, lines } = await check.done;

  expect(lines).toMatchObject([{ verdict: 'error', reason: 'no-result', submitted: true, reportDir: null }]);
  expect(code).toBe(6);
  await expect.poll(temp.litter).toEqual([]);
});

test('a browser that is killed is no fault of the site', async ({ cli, folder, serve }) => {
  // oxlint-disable-next-line playwright/no-skipped-test -- Chrome is found through /proc
  test.skip(process.platform !== 'linux');
  const temp = ownTemp(folder);
  const site = await serve(portal({ 'POST /session': () => void process.kill(temp.chromePid(), 'SIGKILL') }));

  const { code, stdout, stderr } = await cli.run(['check'], {
    ...ACCOUNT,
    ...temp.env,
    LOGIN_URL: `${site.url}/login`,
  });

  expect([code, stdout]).toEqual([6, expect.stringMatching(/error .*browser/)]);
  expect(stderr.match(/^.*memory.*$/gm), 'the cure is printed once').toHaveLength(1);
  await expect.poll(temp.litter).toEqual([]);
});

test('a worker that dies is an error that knows the password went out', async ({ cli, folder, serve }) => {
  // oxlint-disable-next-line playwright/no-skipped-test -- the worker is found through /proc
  test.skip(process.platform !== 'linux');
  const temp = ownTemp(folder);
  const worker = () => temp.processes().find(({ command }) => command.includes('workerProcessEntry'))!;
  const site = await serve(portal({ 'POST /session': () => void process.kill(worker().pid, 'SIGKILL') }));
  const env = { ...ACCOUNT, ...temp.env, LOGIN_URL: `${site.url}/login` };
  const { code, lines } = await cli.run(['check', '--json'], env);

  expect(lines).toMatchObject([{ verdict: 'error', reason: 'no-result', submitted: true }]);
  expect(code).toBe(6);
  await expect.poll(temp.litter).toEqual([]);
});

test('a child whose parent is killed cleans up, and sends no password', async ({ cli, folder, serve }) => {
  const temp = ownTemp(folder);
  const site = await serve(portal({ '/login': () => void check.child.kill('SIGKILL') }));

  // A child that only ran into its own timeout would outlast this test.
  const env = { ...ACCOUNT, ...temp.env, LOGIN_URL: `${site.url}/login`, WATCH_TIMEOUT: '4m' };
  const check = cli.start(['check'], env);

  expect((await check.done).signal).toBe('SIGKILL');
  await expect.poll(temp.litter).toEqual([]);
  expect(site.requests.filter(({ method }) => method === 'POST')).toEqual([]);
});

test('a flow that never yields is killed at the deadline', async ({ cli, folder }) => {
  makeProject(folder, { 'stuck.mjs': 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);' });
  const temp = ownTemp(folder);
  const env = { ...ACCOUNT, ...temp.env, LOGIN_URL: 'http://127.0.0.1:9/', WATCH_TIMEOUT: '1s' };
  const { code, lines } = await cli.run(['check', 'stuck', '--json'], env);

  expect(lines).toMatchObject([{ verdict: 'error', reason: 'no-result', reportDir: null }]);
  expect(lines[0].message).toContain('within 16 s');
  expect(code).toBe(6);
  await expect.poll(temp.litter).toEqual([]);
  expect(existsSync(join(folder, '.loginwatch/reports'))).toBe(false);
});
