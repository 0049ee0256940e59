import { expect } from '@playwright/test';
import { join } from 'node:path';
import type { Delivery } from '../../alerts/outbox.js';
import { HOUR, MINUTE } from '../../common/duration.js';
import { PASSWORD, put, test, TOKEN } from './status-test.js';

const fromNow = (ms: number) => new Date(Date.now() + ms).toISOString();

function delivery(text: string, fields: Partial<Delivery> = {}, link?: string): Delivery {
  const about = { site: 'example.com', verdict: null, reason: null, attempts: 1, downSince: null };
  const alert = { id: 'id', event: 'needs-you' as const, text, at: fromNow(0), link, ...about };
  const sent = { status: 'delivered' as const, tries: 1, nextTryAt: null, problem: null };
  return { alert, channel: 'ntfy', channelKey: 'key', ...sent, ...fields };
}

test('the page follows a watch from its first step to its end', async ({ page, status, watch }) => {
  const problems: string[] = [];
  page.on('console', (message) => problems.push(message.text())).on('pageerror', (error) => problems.push(`${error}`));
  // The viewer's clock is wrong, and the page must not be.
  await page.clock.setSystemTime(Date.now() + 5 * HOUR);
  const server = await status();
  await page.goto(server.url);
  const headline = page.getByRole('heading', { level: 1 });
  await expect(headline).toHaveText('No verdict yet');

  const steps = [{ name: 'Open', durationMs: 1200 }, { name: 'Enter' }];
  watch.set({ running: { number: 1, startedAt: fromNow(0), steps, handoff: null } });
  await expect(page.getByLabel('Steps').getByRole('listitem')).toHaveText(['Open 1.2 s', 'Enter']);
  await expect(page.getByRole('button', { name: 'Check now' })).toBeDisabled();

  watch.record({ durationMs: 4000, hints: ['Set LOGIN_SUCCESS_TEXT.'] });
  watch.set({ downSince: fromNow(-2 * HOUR - 35 * MINUTE), nextAt: fromNow(50 * MINUTE) });
  await expect(page.locator('#now')).toContainText(/Login is down.*answered 502.*Set LOGIN_SUCCESS_TEXT/s);
  const facts = page.getByRole('definition');
  await expect(facts).toHaveText([/^2 h 3\d min$/, /^in (50|4\d) min \d+ s$/, '1']);
  const countdown = await facts.nth(1).innerText();
  await expect(facts.nth(1)).not.toHaveText(countdown);

  watch.record({ verdict: 'up', message: 'Signed in.', durationMs: 1000 });
  watch.set({ finished: true });
  await expect(headline).toHaveText('Login works');
  await expect(page.getByRole('button')).toHaveCount(0);
  const colours = await page
    .locator('#timeline a')
    .evaluateAll((cells) => cells.map((cell) => getComputedStyle(cell).backgroundColor));
  expect(new Set(colours).size).toBe(2);
  const heights = await page.locator('#chart [title]').evaluateAll((bars) => bars.map((bar) => bar.style.height));
  expect(heights).toEqual(['100%', '25%']);
  expect(problems).toEqual([]);

  await server.close();
  await expect(page.locator('#connection')).toHaveText('The watch has ended');
});

test('a token opens the page, and each button reaches the watch', async ({ page, status, watch }) => {
  const { url } = await status({ STATUS_TOKEN: TOKEN });
  const button = (name: string) => page.getByRole('button', { name });
  watch.record();
  await page.goto(url);
  await page.getByLabel('Token').fill(TOKEN);
  await button('Open').click();
  await expect(page.locator('#connection')).toHaveText('Live');
  await expect(page).toHaveURL(`${url}/`);

  await button('Check now').click();
  await expect(page.locator('#reply')).toHaveText('The reply to checkNow.');
  await button('Pause').click();
  await button('Resume').click();
  await expect(button('Pause')).toBeVisible();
  const trust = button('My password is right, keep trying');
  await expect(trust).toBeHidden();
  watch.record({ verdict: 'rejected' });
  watch.set({ rejections: 1 });
  await trust.click();
  await expect(trust).toBeHidden();
  expect(watch.pressed).toEqual(['checkNow', 'pause', 'resume', 'trustPassword']);
});

test('deliveries, vision use and settings are shown without secrets', async ({ page, status, watch, folder }) => {
  const tally = { calls: 3, inputTokens: 700, outputTokens: 50 };
  await put(join(folder, 'vision-usage.json'), JSON.stringify({ day: '2020-01-01', ...tally, total: tally }));
  const link = 'http://127.0.0.1/live/?token=hand-off-token';
  watch.set({ outbox: [delivery(`Open ${link}`, {}, link), delivery('Up', { status: 'pending', problem: '503' })] });
  const { url } = await status({ ALERT_URL: 'https://ntfy.sh/my-topic', VISION: 'true', ANTHROPIC_API_KEY: 'sk-mine' });
  await page.goto(url);

  await expect(page.getByLabel('Alerts').getByRole('listitem')).toHaveText([/pending.*ntfy.*503/, /delivered/]);
  await expect(page.getByRole('region', { name: 'Vision' }).getByRole('definition')).toHaveText(['0 of 50', '0', '3']);
  await page.getByRole('heading', { name: 'Settings' }).click();
  await expect(page.getByRole('listitem').filter({ hasText: 'LOGIN_PASSWORD' })).toContainText('[secret]');
  expect(await page.content()).not.toMatch(new RegExp(`${PASSWORD}|my-topic|sk-mine|hand-off-token`));
});

test("a site's words stay text, and fit a phone", async ({ page, status, watch }) => {
  const words = `</script><!--<h5 id="made">$& $' "${'long'.repeat(50)}`;
  for (let count = 0; count < 100; count++) watch.record({ message: words, hints: [words] });
  watch.set({
    site: words,
    outbox: [delivery(words, { status: 'refused', problem: words })],
    running: { number: 101, startedAt: fromNow(0), steps: [{ name: words }], handoff: null },
  });
  await page.setViewportSize({ width: 320, height: 640 });
  await page.goto((await status({ LOGIN_DOWN_TEXT: words })).url);
  await page.getByRole('heading', { name: 'Settings' }).click();

  await expect(page.locator('#sentence')).toHaveText(words);
  await expect(page.locator('#made')).toHaveCount(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);

  await page
    .getByTitle(/^#50 down/)
    .last()
    .click();
  await expect(page.locator('#attempt-50')).toBeInViewport();
});
