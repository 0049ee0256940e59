import { expect } from '@playwright/test';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadSettings } from '../../common/settings/load.js';
import { test as base } from '../support/test.js';

const PASSWORD = ` it's "a" #\\$ecret `;
const NO_BROWSER = { BROWSER_PATH: 'no-such-browser' };
const FORM = '<form method="post"><input name="who"><input name="word" type="password"><button>Sign in</button></form>';

const test = base.extend({
  init: async ({ cli }, use) => {
    await use((answers: string[], env = {}) => {
      const running = cli.start(['init'], env);
      running.child.stdin.end(answers.map((answer) => `${answer}\r\n`).join(''));
      return running.done;
    });
  },
});

test('writes a private .env that reads back exactly, shows the fields and tests the alert', async ({
  init,
  serve,
  folder,
}) => {
  const [site, receiver] = [await serve({ '/login': FORM }), await serve({ '*': {} })];
  const { code, stdout, stderr } = await init([`${site.url}/login`, 'ann', PASSWORD, 'yes', receiver.url, 'n']);
  expect(code).toBe(0);
  const envFile = join(folder, '.env');
  expect(loadSettings({ env: {}, envFile })).toMatchObject({
    LOGIN_URL: `${site.url}/login`,
    LOGIN_USERNAME: 'ann',
    LOGIN_PASSWORD: PASSWORD,
    WATCH_MAX_REJECTIONS: 'off',
    ALERT_URL: [receiver.url],
    warnings: [],
  });
  expect(statSync(envFile).mode & 0o777).toBe(0o600);
  expect(stdout).toMatch(/who[^]*word[^]*delivered to webhook/);
  expect(stdout + stderr).not.toContain('ecret');
  expect(receiver.requests.map(({ body }) => JSON.parse(body).event)).toEqual(['test']);
  expect(site.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
});

test('replaces .env only on a yes, and can go on to start the watch', async ({ init, serve, folder }) => {
  const { url } = await serve({});
  const envFile = join(folder, '.env');
  writeFileSync(envFile, 'MINE=1', { mode: 0o644 });
  const answers = [url, '', 'hunter2', '', '', 'y'];
  for (const unasked of [[], ['n', ...answers], answers]) await init(unasked, NO_BROWSER);
  expect(readFileSync(envFile, 'utf8')).toBe('MINE=1');

  // Without a browser, the watch that it starts ends at once with the verdict "error".
  expect(await init(['y', ...answers], { ...NO_BROWSER, STATUS_PORT: '0' })).toMatchObject({ code: 6 });
  expect(loadSettings({ env: {}, envFile })).toMatchObject({ LOGIN_PASSWORD: 'hunter2', WATCH_MAX_REJECTIONS: 3 });
  expect(statSync(envFile).mode & 0o777).toBe(0o600);
});

test('a bad or missing answer ends it with nothing written', async ({ init, folder }) => {
  expect(await init(['nonsense'])).toMatchObject({ code: 2, stderr: expect.stringContaining('LOGIN_URL must be') });
  expect(await init(['shop.test', 'ann'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('LOGIN_PASSWORD'),
  });
  expect(readdirSync(folder)).toEqual([]);
});
