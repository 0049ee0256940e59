import { chromium, devices, expect, type Page } from '@playwright/test';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { WebSocket } from 'ws';
import { findProgram } from '../../system/find-program.js';
import { startXvfb } from '../../system/display.js';
import { cleanEnv } from '../support/process.js';
import { ask, axeFindings, test as base, TOKEN } from './status-test.js';

const LIVE = { LIVE_VIEW: 'true', STATUS_TOKEN: TOKEN };

const test = base.extend<{ xScreen: { display: string; xauthority: string } }>({
  xScreen: async ({ folder }, use) => {
    const xvfb = await startXvfb(findProgram('Xvfb')!, folder);
    await use({ display: xvfb.env.DISPLAY, xauthority: xvfb.env.XAUTHORITY });
    await xvfb.stop();
  },
});

// oxlint-disable-next-line playwright/no-skipped-test
test.skip(process.platform !== 'linux', 'The live view shows an X display.');

test("a hand-off's token opens the live view only, and only while it lasts", async ({ status, watch, xScreen }) => {
  const server = await status(LIVE);
  const { url } = server;
  expect(server.handoffLink('example.com')).toBeUndefined();
  expect(await refusal(url, `?token=${TOKEN}`)).toContain('409');

  watch.handOff(xScreen);
  const link = server.handoffLink('example.com')!;
  const { search } = new URL(link);
  expect(link).toMatch(new RegExp(`^${url}/live/\\?token=\\w{48}$`));
  const cookie = (await ask(url, `/live/${search}`)).headers['set-cookie']![0]!.split(';')[0]!;
  expect((await ask(url, '/live/novnc/core/rfb.js', { cookie })).status).toBe(200);
  for (const path of ['/', '/api/status', '/metrics', '/reports/a/', '/live/../api/status', '/live/%2e%2e/']) {
    expect((await ask(url, path + search, { cookie })).status, path).toBe(401);
  }
  expect((await ask(url, `/api/pause${search}`, { cookie }, 'POST')).status).toBe(401);

  expect(await refusal(url, '')).toContain('401');
  expect(await refusal(url, search, { origin: 'http://other.test' })).toContain('403');
  expect(await refusal(url, search, { host: 'other.test' })).toContain('403');
  expect(vncProcesses(xScreen)).toEqual([]);

  watch.record();
  const late = await ask(url, `/live/${search}`, { cookie });
  expect(late).toMatchObject({ status: 401, body: expect.stringContaining('has expired') });
  watch.handOff(xScreen);
  expect(server.handoffLink('example.com')).not.toBe(link);
  expect(await refusal(url, search, { cookie })).toContain('401');
});

test('x11vnc opens no port, and ends with its viewer, the hand-off or the server', async ({
  status,
  watch,
  xScreen,
}) => {
  const server = await status(LIVE);
  watch.handOff(xScreen);
  const first = await view(server.url);
  const [pid] = vncProcesses(xScreen);
  expect(networkSockets(pid!)).toEqual([]);

  const second = await view(server.url);
  expect(await first.closed).toBe(4001);
  second.socket.terminate();
  await expect.poll(() => vncProcesses(xScreen)).toEqual([]);

  // The screen goes before the attempt has ended, as when the watch is stopped.
  const third = await view(server.url);
  const [last] = vncProcesses(xScreen);
  process.kill(Number(last), 'SIGKILL');
  await expect.poll(() => existsSync(`/proc/${last}`), { intervals: [10] }).toBe(false);
  watch.record();
  expect(await third.closed).toBe(4000);

  watch.handOff(xScreen);
  await view(server.url);
  watch.endHandOff('passed');
  await expect.poll(() => vncProcesses(xScreen)).toEqual([]);

  watch.handOff(xScreen);
  await view(server.url);
  await server.close();
  expect(vncProcesses(xScreen)).toEqual([]);
});

test('a phone zooms in on the middle, taps and types', async ({ status, watch, xScreen, browser }) => {
  const env = cleanEnv({ DISPLAY: xScreen.display, XAUTHORITY: xScreen.xauthority });
  const headed = await chromium.launch({ headless: false, env });
  try {
    const shown = await headed.newPage({ viewport: { width: 1280, height: 800 } });
    await shown.setContent(
      '<textarea style="position: fixed; left: 45%; top: 25%; width: 10%; height: 50%"></textarea>',
    );
    const server = await status(LIVE);
    watch.handOff(xScreen);

    const phone = await browser.newPage(devices['Pixel 7']);
    await phone.goto(server.handoffLink('example.com')!);
    await phone.getByRole('button', { name: 'Zoom in' }).tap();
    await phone.locator('canvas').first().tap();
    await expect(shown.getByRole('textbox')).toBeFocused();
    await phone.getByLabel('Text to type').fill('aB3!x');
    for (const name of ['Type', 'Backspace', 'Enter']) await phone.getByRole('button', { name }).tap();
    await expect(shown.getByRole('textbox')).toHaveValue('aB3!\n');
    await phone.close();
  } finally {
    await headed.close();
  }
});

test('with many logins, each link shows what waits at its own login, and ends by saying how it went', async ({
  status,
  login,
  xScreen,
  page,
}) => {
  const [shop, bank] = [login('shop'), login('my bank')];
  const server = await status(LIVE, true);
  shop.handOff(xScreen);
  const shopLink = server.handoffLink('shop')!;
  const cases = [
    ['code', 'asks for a code', 'passed', /Passed.*carries on/s],
    ['demand', 'asks something of you', 'failed', /Failed.*new link/s],
    ['form', 'form needs you', 'timed-out', /Timed out.*new link/s],
  ] as const;
  for (const [subject, title, ending, said] of cases) {
    bank.handOff({ ...xScreen, subject, message: '<b>Its words</b>' });
    const link = server.handoffLink('my bank')!;
    expect(link).toContain('/watches/my%20bank/live/?token=');
    expect((await fetch(link.replace('my%20bank', 'shop'))).status).toBe(401);
    await page.goto(link);
    await expect(page.getByRole('status')).toContainText(
      new RegExp(`${title} · my bank.*<b>Its words</b>.*then carries on`, 's'),
    );
    bank.endHandOff(ending);
    await expect(page.getByRole('status')).toContainText(said);
    // As a phone does that comes back to the tab later.
    expect((await page.reload())!.status()).toBe(401);
    await expect(page.getByRole('main')).toContainText(said);
  }

  await page.goto(shopLink);
  await expect(page.getByRole('timer')).toHaveText(/min.* left/);
  await connected(page);
  await server.close();
  await expect(page.getByRole('heading')).toHaveText('Stopped');
});

test('the screen fits from the moment that its controls show, and axe finds nothing', async ({
  status,
  watch,
  xScreen,
  page,
}) => {
  const server = await status(LIVE);
  watch.handOff(xScreen);
  await page.addInitScript(() => {
    new MutationObserver(() => {
      const box = document.querySelector('canvas')?.parentElement;
      if (box && !document.querySelector('form')!.hidden) {
        document.body.dataset.overflow ??= String(box.scrollHeight - box.clientHeight);
      }
    }).observe(document, { subtree: true, attributeFilter: ['hidden'] });
  });
  await page.goto(server.handoffLink('example.com')!);
  await connected(page);
  await expect(page.locator('body')).toHaveAttribute('data-overflow', '0');
  expect(await axeFindings(page)).toEqual([]);
});

test('a screen or a viewer that cannot be loaded ends the view, not the server', async ({
  status,
  watch,
  xScreen,
  page,
}) => {
  const server = await status(LIVE);
  watch.handOff({ ...xScreen, xauthority: '/dev/null' });
  await page.goto(server.handoffLink('example.com')!);
  await expect(page.getByRole('button', { name: 'Connect again' })).toBeVisible();
  expect((await ask(server.url, '/healthz')).status).toBe(200);

  await page.route('**/rfb.js', (route) => route.abort());
  await page.reload();
  await expect(page.getByRole('heading')).toHaveText('No connection');
  await expect(page.getByRole('button', { name: 'Connect again' })).toBeVisible();
});

test('no link is given when there is nothing to show', async ({ status, watch }) => {
  watch.handOff({ display: ':unused' });
  expect((await status()).handoffLink('example.com')).toBeUndefined();
  const headless = await status({ ...LIVE, BROWSER_HEADLESS: 'true' });
  expect(headless.handoffLink('example.com')).toBeUndefined();
  expect(headless.note).toContain('BROWSER_HEADLESS');
});

function connected(page: Page) {
  return expect(page.getByRole('button', { name: 'Zoom in' })).toBeVisible();
}

function connect(url: string, search: string, headers = {}) {
  return new WebSocket(`${url.replace('http', 'ws')}/live/socket${search}`, { headers });
}

async function refusal(url: string, search: string, headers = {}) {
  return String(await once(connect(url, search, headers), 'error'));
}

/** Connects, and waits for the VNC server's greeting. */
async function view(url: string) {
  const socket = connect(url, `?token=${TOKEN}`);
  const closed = once(socket, 'close').then(([code]) => code);
  expect(String(await once(socket, 'message'))).toMatch(/^RFB 003/);
  return { socket, closed };
}

function vncProcesses({ xauthority }: { xauthority: string }) {
  return readdirSync('/proc').filter(
    (pid) => fromProc(`${pid}/comm`) === 'x11vnc\n' && fromProc(`${pid}/environ`).includes(xauthority),
  );
}

function networkSockets(pid: string) {
  const table = ['tcp', 'tcp6', 'udp', 'udp6'].flatMap((kind) => fromProc(`net/${kind}`).split('\n'));
  const inodes = table.map((line) => `socket:[${line.trim().split(/\s+/)[9]}]`);
  const open = readdirSync(`/proc/${pid}/fd`).map((fd) => fromProc(`${pid}/fd/${fd}`, readlinkSync));
  return open.filter((target) => inodes.includes(target));
}

/** Empty for what has just gone. */
function fromProc(path: string, read: (path: string, encoding: 'utf8') => string = readFileSync) {
  try {
    return read(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}
