import { expect, type Page } from '@playwright/test';
import type { DemoOptions, DemoSite } from '../../demo/site.js';
import { DUMMY_TOKEN, SECRET } from '../../demo/turnstile/keys.js';
import { Tokens } from '../../demo/turnstile/tokens.js';
import { test as base } from './demo-test.js';

const test = base.extend<{ open: (humanCheck: DemoOptions['humanCheck']) => Promise<DemoSite> }>({
  open: async ({ page, demo }, use) => {
    await page.addInitScript(
      `addEventListener('message', ({ data }) => (window.asked ||= data.event === 'interactive'))`,
    );
    await use(async (humanCheck) => {
      const site = await demo({ humanCheck });
      await page.goto(site.url);
      return site;
    });
  },
});

const widget = (page: Page) => page.frames().find((frame) => frame.url().includes('/turnstile/'));
const field = (page: Page) => page.locator('[name=cf-turnstile-response]');

async function signIn(page: Page, username: string, password: string) {
  await page.getByLabel('Email').fill(username);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Sign in' }).click();
}

/** The box is in a closed shadow root, so it is clicked by its place once the widget has said that it asks. */
async function clickBox(page: Page) {
  await page.waitForFunction('window.asked');
  await (await widget(page)!.frameElement()).click({ position: { x: 27, y: 32 } });
}

test('a token verifies once, while it is fresh, and with the right secret', () => {
  const tokens = new Tokens(1000);
  const [token, old] = [tokens.issue({ action: 'login' }, 5000), tokens.issue({}, 0)];
  const table: [string, string, string[]][] = [
    ['', token, ['missing-input-secret']],
    ['guess', token, ['invalid-input-secret']],
    [SECRET, '', ['missing-input-response']],
    [SECRET, DUMMY_TOKEN, ['invalid-input-response']],
    [SECRET, old, ['timeout-or-duplicate']],
    [SECRET, token, []],
    [SECRET, token, ['timeout-or-duplicate']],
    ['1x0000000000000000000000000000000AA', DUMMY_TOKEN, []],
    ['2x0000000000000000000000000000000AA', DUMMY_TOKEN, ['invalid-input-response']],
    ['3x0000000000000000000000000000000AA', DUMMY_TOKEN, ['timeout-or-duplicate']],
  ];
  for (const [secret, response, codes] of table) {
    expect(tokens.verify(secret, response, 5500)).toMatchObject({ success: codes.length === 0, 'error-codes': codes });
  }
});

test('the widget hides from locators, and takes only a click on its box', async ({ page, open }) => {
  const site = await open('checkbox');
  await page.waitForFunction('window.asked');
  await expect(page.locator('iframe')).toHaveCount(0);
  await expect(widget(page)!.locator('input')).toHaveCount(0);
  await (await widget(page)!.frameElement()).click();
  await clickBox(page);
  await expect(field(page)).toHaveValue(/^0\./);
  expect(site.clicks).toBe(1);
});

test('a failed widget retries after 2 s plus its interval, in a new frame', async ({ page, open }) => {
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  await Promise.all([page.waitForEvent('pageerror'), open('fails-once')]);
  const first = widget(page)!;
  await page.clock.runFor(9999);
  expect(first.isDetached()).toBe(false);
  await page.clock.runFor(1);
  await expect(field(page)).toHaveValue(/^0\./);
  expect(first.isDetached()).toBe(true);
});

test('with pre-clearance, getResponse() has the token before the field', async ({ page, open }) => {
  const site = await open('pre-clearance');
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route('**/clearance', (route) => released.then(() => route.continue()));
  await Promise.all([page.waitForRequest('**/clearance'), clickBox(page)]);
  const token = await page.evaluate<string>('turnstile.getResponse()');
  await expect(field(page)).toHaveValue('');
  release();
  await expect(field(page)).toHaveValue(token);
  await signIn(page, site.username, site.password);
  await expect(page.getByRole('button', { name: 'Sign out' })).toBeVisible();
});

test('a challenged fetch is sent again after the widget', async ({ page, open }) => {
  const site = await open('challenged-fetch');
  expect(widget(page)).toBeUndefined();
  await signIn(page, site.username, 'wrong');
  await clickBox(page);
  await expect(page.getByRole('alert')).toHaveText('Incorrect email or password.');
  expect(site.logins).toBe(2);
  await signIn(page, site.username, site.password);
  await expect(page.getByRole('button', { name: 'Sign out' })).toBeVisible();
});

test('the Waiting Room lets in whoever keeps its cookie', async ({ page, open }) => {
  const site = await open('waiting-room');
  await expect(page.getByLabel('Password')).toBeVisible();
  expect(site.places).toBe(1);
  expect(await (await fetch(site.url)).text()).toContain('You are now in line');
  expect(site.places).toBe(2);
});
