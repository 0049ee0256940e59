import { expect } from '@playwright/test';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

import { findDisplay, startXvfb } from '../../system/display.js';
import { ownTemp } from '../support/project.js';
import { contents } from '../secrets/leaks.js';
import { CHROME, HEADED } from '../support/browser.js';
import { redirect } from '../support/server.js';
import { logged, test as base } from '../watch/cli-test.js';

/** The account page plays the user: it runs whatever the test sends it. */
const ACCOUNT = `<h1>Your account</h1><a href="/logout">Sign out</a>
  <script>new EventSource('/user').onmessage = ({ data }) => eval(data)</script>`;

const test = base.extend({
  desktop: async ({ folder }, use) => {
    const display = findDisplay({});
    const xvfb = display.kind === 'xvfb' ? await startXvfb(display.path, folder) : undefined;
    await use({ ...xvfb?.env, ...HEADED, WATCH_KEEP_AWAKE: 'false' });
    await xvfb?.stop();
  },
});

test('watch --keep-open alerts at once, and leaves the window unrecorded', async ({ cli, setup, folder, desktop }) => {
  const temp = ownTemp(folder);
  const streams = new Set<{ write(text: string): void }>();
  const asUser = (script: string) => streams.forEach((stream) => stream.write(`data: ${script}\n\n`));
  setup.answer(redirect('/account', { 'set-cookie': 'sid=kept-session-1' }));
  Object.assign(setup.site.routes, {
    '/account': ({ headers }) => (headers.cookie ? ACCOUNT : redirect('/login')),
    '/user': (_, response) => void streams.add(response.writeHead(200, { 'content-type': 'text/event-stream' })),
    '/ticket': { headers: { 'content-disposition': 'attachment; filename=ticket.html' }, html: 'Row 7' },
    '/buy': 'bought-two-tickets',
  });
  const env = {
    ...setup.env,
    ...temp.env,
    ...desktop,
    LOGIN_SIGN_OUT: 'true',
    HOME: folder,
    BROWSER_PATH: CHROME,
  };
  const watch = cli.start(['watch', '--keep-open'], env);

  await expect.poll(() => watch.output.stdout).toContain('The signed-in window is yours');
  await expect.poll(setup.alerts).toMatchObject([{ event: 'up' }]);
  await expect
    .poll(async () => (await cli.run(['status', '--json'])).lines)
    .toMatchObject([{ finished: true, running: false }]);
  watch.child.kill('SIGHUP');

  asUser(
    `fetch('/buy?card=private-card').then((reply) => reply.text()).then((text) => { console.log(text); fetch('/seen?x=' + screenX) })`,
  );
  const seen = () => setup.site.requests.find(({ path }) => path === '/seen');
  await expect.poll(() => seen()?.headers.cookie).toBe('sid=kept-session-1');
  expect(Number(seen()!.query.get('x'))).toBeGreaterThanOrEqual(0);
  asUser(`location = '/ticket'`);
  await expect.poll(() => existsSync(join(folder, 'Downloads/ticket.html'))).toBe(true);
  const written = readdirSync(temp.path, { recursive: true, encoding: 'utf8' })
    .filter((name) => /results|events/.test(name))
    .map((name) => join(temp.path, name))
    .filter((path) => statSync(path).isFile());
  expect(written.length).toBeGreaterThan(0);
  expect(written.filter((path) => /private-card|two-tickets/.test(readFileSync(path, 'latin1')))).toEqual([]);
  expect(watch.child.exitCode).toBeNull();

  // As when the user closes the window: Chrome ends in good order.
  process.kill(temp.chromePid(), 'SIGTERM');
  expect((await watch.done).code).toBe(0);
  expect(logged(watch, 'attempt')).toMatchObject([{ verdict: 'up', reportDir: null }]);
  expect(setup.site.requests.map(({ path }) => path)).not.toContain('/logout');
  const [report] = readdirSync(join(setup.dir, 'reports'));
  expect(Object.values(contents(join(setup.dir, 'reports', report))).join()).not.toMatch(/private-card|two-tickets/);
  await expect.poll(temp.litter).toEqual([]);
});
