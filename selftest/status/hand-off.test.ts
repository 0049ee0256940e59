import { devices, expect, type Locator, type Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startDemoSite, type DemoSite } from '../../demo/site.js';
import { HEADED } from '../support/browser.js';
import { test as base } from '../support/test.js';
import { startProxy } from './proxy.js';

const test = base.extend<{ site: DemoSite; publicUrl: string; phone: Page }>({
  site: async ({}, use) => {
    const site = await startDemoSite({ humanCheck: 'stubborn' });
    await use(site);
    await site.close();
  },
  publicUrl: async ({ folder }, use) => {
    const proxy = await startProxy('/ops/login', () => written(folder, 'status-url'));
    await use(proxy.url);
    proxy.close();
  },
  phone: async ({ browser }, use) => {
    const context = await browser.newContext(devices['Pixel 7']);
    await use(await context.newPage());
    await context.close();
  },
});

// oxlint-disable-next-line playwright/no-skipped-test
test.skip(process.platform !== 'linux', 'The live view shows an X display.');

test('a phone completes a hand-off, and its trace opens', async ({
  cli,
  serve,
  site,
  publicUrl,
  phone,
  page,
  folder,
}) => {
  test.slow();
  const receiver = await serve({ '*': 'ok' });
  const alerts = () => receiver.requests.map(({ body }) => JSON.parse(body));
  const watch = cli.start(['watch', '--stay'], {
    ...HEADED,
    LOGIN_URL: site.url,
    LOGIN_USERNAME: site.username,
    LOGIN_PASSWORD: site.password,
    ALERT_URL: receiver.url,
    LIVE_VIEW: 'true',
    WATCH_TIMEOUT: '150s',
    STATUS_PORT: '0',
    STATUS_PUBLIC_URL: publicUrl,
  });

  await test.step('the alert leads to the checkbox', async () => {
    await expect.poll(alerts, { timeout: 180_000 }).not.toEqual([]);
    expect({ alerts: alerts(), clicks: site.clicks }).toMatchObject({ alerts: [{ event: 'needs-you' }], clicks: 1 });
    const [{ link, text }] = alerts();
    expect(text).toContain(`${publicUrl}/live/?token=`);
    expect(site.logins).toBe(0);

    await phone.goto(link);
    await expect(phone.getByRole('heading')).toContainText('A human check is waiting');
    const screen = phone.locator('canvas').first();
    await expect.poll(() => findCheckbox(screen)).toBeDefined();
    await screen.tap({ position: await findCheckbox(screen) });
    await expect(phone.getByRole('status')).toContainText(/Passed.*carries on/s);
    await expect.poll(alerts).toMatchObject([{ event: 'needs-you' }, { event: 'up' }]);
    expect([site.clicks, site.logins]).toEqual([2, 1]);
    expect((await phone.goto(link))!.status()).toBe(401);
  });

  const token = written(folder, 'status-token');
  expect(watch.output.stdout + watch.output.stderr + JSON.stringify(alerts())).not.toContain(token);

  for (const url of [publicUrl, written(folder, 'status-url')]) {
    await test.step(`screenshot, report and trace open from ${url}`, async () => {
      await page.context().clearCookies();
      await page.goto(`${url}/?token=${token}`);
      await expect(page.getByRole('heading', { level: 1 })).toHaveText('Login works');
      await expect((await open(page, 'Screenshot')).getByRole('img')).toHaveJSProperty('naturalWidth', 1280);
      await expect((await open(page, 'Report')).getByRole('link', { name: 'login works' })).toBeVisible();

      const trace = await open(page, 'Trace');
      await trace
        .getByRole('treeitem', { name: /submit/i })
        .first()
        .click();
      await expect(trace.frameLocator('iframe.snapshot-visible').locator('input[type=password]')).toBeVisible();
    });
  }
});

function written(folder: string, name: string) {
  return readFileSync(join(folder, '.loginwatch', name), 'utf8').trim();
}

async function open(page: Page, name: string) {
  const opened = page.context().waitForEvent('page');
  await page.getByRole('link', { name, exact: true }).click();
  return opened;
}

/** Finds the stand-in's checkbox as a person does, in the picture: at the left of the widget's grey box. */
function findCheckbox(screen: Locator) {
  return screen.evaluate((canvas: HTMLCanvasElement) => {
    const { width, height } = canvas;
    if (!width || !height) return undefined;
    const { data } = canvas.getContext('2d')!.getImageData(0, 0, width, height);
    const isGrey = (x: number, y: number) => [0, 1, 2].every((part) => data[4 * (y * width + x) + part] === 0xfa);
    const run = (length: number, at: (step: number) => boolean) => Array.from({ length }, (_, step) => at(step));
    const scale = canvas.getBoundingClientRect().width / width;
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        if (!isGrey(x, y)) continue;
        const edges = [...run(250, (step) => isGrey(x + step, y)), ...run(55, (step) => isGrey(x, y + step))];
        if (edges.every(Boolean)) return { x: (x + 26) * scale, y: (y + 31) * scale };
      }
    }
  });
}
