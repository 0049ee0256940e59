import { expect } from '@playwright/test';
import { DUMMY_TOKEN, SECRET } from '../../demo/turnstile/keys.js';
import { Tokens } from '../../demo/turnstile/tokens.js';
import { clickAsUser, implicit, loginForm, test, widgetFrame } from './stage.js';

test('the demo site signs in and out, and refuses what a real one would', async ({ page, demo }) => {
  const site = await demo({ humanCheck: 'none' });
  const signIn = async (password: string) => {
    await page.getByLabel('Email').fill(site.username);
    await page.getByLabel('Password').fill(password);
    await page.getByRole('button', { name: 'Sign in' }).click();
  };
  const form = { email: site.username, password: site.password };
  await page.goto(site.url);
  expect((await page.request.post(new URL('/session', site.url).href, { form })).status()).toBe(403);

  await page.reload();
  await signIn('wrong');
  await expect(page.getByRole('alert')).toHaveText('Incorrect email or password.');
  await signIn(site.password);
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.goto(new URL('/account', site.url).href);
  await expect(page).toHaveURL(site.url);
  expect(site.logins).toBe(3);
});

test('faults are switched from code and over HTTP', async ({ demo }) => {
  const site = await demo({ fault: 'bad-gateway' });
  const status = async (path = '/login', method = 'GET') => (await fetch(new URL(path, site.url), { method })).status;

  expect(await status()).toBe(502);
  expect([await status('/demo/fault/maintenance', 'PUT'), await status()]).toEqual([200, 503]);
  expect([await status('/demo/fault/gremlins', 'PUT'), await status()]).toEqual([400, 503]);
  site.setFault('login-500');
  expect([await status(), await status('/session', 'POST')]).toEqual([200, 500]);
});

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

test('the widget hides from locators, and takes only a click on its box', async ({ page, serve, turnstile }) => {
  const asked = `data-before-interactive-callback="asked"`;
  const site = await serve({
    '/': loginForm(implicit(turnstile, '3x00000000000000000000FF', asked), '<p></p>').replace(
      '<form',
      `<script>asked = () => document.querySelector('p').append('Asked')</script><form`,
    ),
  });
  await page.goto(site.url);
  await expect(page.getByText('Asked')).toBeVisible();
  await expect(page.locator('iframe')).toHaveCount(0);
  await expect(widgetFrame(page)!.locator('input')).toHaveCount(0);

  await (await widgetFrame(page)!.frameElement()).click();
  await clickAsUser(page);
  await expect(page.locator('[name=cf-turnstile-response]')).toHaveValue(DUMMY_TOKEN);
  expect(turnstile.clicks).toBe(1);
});
