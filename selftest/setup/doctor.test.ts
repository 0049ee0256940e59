import { expect } from '@playwright/test';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from '../support/test.js';

const findings = (stdout: string) =>
  stdout.match(/^(ok|note|problem) +(?! |sandbox)\w+/gm)?.map((line) => line.replace(/ +/, ' '));

test('passes a sound set-up, and sends no password, alert or heartbeat', async ({ cli, serve, folder }) => {
  const [site, receiver] = [await serve({ '*': 'Sign in' }), await serve({})];
  const { code, stdout } = await cli.run(['doctor'], {
    LOGIN_URL: `http://ann:hunter2@127.0.0.1:${site.port}/login`,
    LOGIN_HEADERS: '{"X-Monitor": "hunter2"}',
    ALERT_URL: `ntfy+${receiver.url}/topic`,
    HEARTBEAT_URL: `${receiver.url}/ping`,
  });
  const subjects = ['settings', 'browser', 'display', 'folder', 'site', 'alerts', 'heartbeat'];
  expect(findings(stdout)).toEqual(subjects.map((subject) => `ok ${subject}`));
  expect(code).toBe(0);
  // Root never gets the sandbox. Whether another user does is up to the system.
  expect(process.getuid?.() !== 0 || /^note +sandbox .*without its sandbox/m.test(stdout)).toBe(true);
  expect(site.requests.filter(({ path }) => path !== '/favicon.ico')).toMatchObject([
    { method: 'GET', path: '/login' },
  ]);
  expect(stdout + JSON.stringify(site.requests)).not.toMatch(/hunter2|authorization/);
  expect(receiver.requests).toEqual([]);
  expect(readdirSync(folder)).toEqual([]);
});

test('goes on after each problem, and names its fix', async ({ cli, serve, folder }) => {
  const cutOff = await serve({ '*': (_, response) => void response.destroy() });
  writeFileSync(join(folder, 'file'), '');
  const env = {
    LOGIN_URL: cutOff.url,
    LOGIN_PASSWORD: 'hunter2',
    BROWSER_PATH: 'no-such-browser',
    BROWSER_HEADLESS: 'true',
    WATCH_DIR: 'file/state',
    ALERT_URL: `https://127.0.0.1:${cutOff.port}/private-path`,
  };
  const { code, stdout } = await cli.run(['doctor'], { ...env, WATCH_EVERY: '5' });
  const problems = stdout.split('\n').filter((line) => line.startsWith('problem'));
  const fixes = ['needs a unit', 'BROWSER_PATH', 'WATCH_DIR', 'LOGIN_URL', 'ALERT_URL'];
  expect(problems).toEqual(fixes.map((fix) => expect.stringContaining(fix)));
  expect(stdout).not.toContain('private-path');
  expect(code).toBe(2);
  expect(await cli.run(['doctor'], env)).toMatchObject({ code: 1 });
});
