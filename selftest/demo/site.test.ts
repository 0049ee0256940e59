import { expect } from '@playwright/test';
import { test } from './demo-test.js';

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
