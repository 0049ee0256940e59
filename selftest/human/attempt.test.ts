import { chromium, expect } from '@playwright/test';
import { unzipSync } from 'fflate';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { DemoSite } from '../../demo/site.js';
import { HEADED } from '../support/browser.js';
import { test } from './human-test.js';

function settingsFor({ url, username, password }: DemoSite) {
  return { ...HEADED, LOGIN_URL: url, LOGIN_USERNAME: username, LOGIN_PASSWORD: password, WATCH_TIMEOUT: '150s' };
}

/** The report's data, with its trace unpacked. */
async function reportText(reportDir: string): Promise<string> {
  const names = await readdir(join(reportDir, 'data'));
  const files = await Promise.all(names.map((name) => readFile(join(reportDir, 'data', name))));
  const parts = files.flatMap((file, n) => (names[n]!.endsWith('.zip') ? Object.values(unzipSync(file)) : [file]));
  return Buffer.concat(parts).toString('latin1');
}

test('a failed attempt keeps its clearance, out of the report, and not its session', async ({ cli, demo, folder }) => {
  const site = await demo({ humanCheck: 'full-page', fault: 'account-500' });
  const [attempt] = (await cli.run(['check', '--json'], settingsFor(site))).lines;
  expect([attempt, site.clicks]).toMatchObject([{ verdict: 'down', submitted: true }, 1]);

  const { cookies } = JSON.parse(await readFile(join(folder, '.loginwatch/cookies.json'), 'utf8'));
  expect(cookies).toMatchObject([{ name: 'cf_clearance' }]);
  const report = await reportText(attempt.reportDir);
  expect(report).toContain('frame-snapshot');
  expect(report.includes(cookies[0].value)).toBe(false);
});

test("over CDP it borrows the user's clearance, and leaves their browser as it was", async ({
  cli,
  demo,
  serve,
  folder,
  humanCheck,
  page,
  launchOptions,
}) => {
  test.slow();
  const site = await demo({ humanCheck: 'full-page', fault: 'login-500' });
  await page.goto(site.url);
  await humanCheck.pass();

  const profile = join(folder, 'profile');
  const args = [...launchOptions.args!, '--remote-debugging-port=0'];
  const user = await chromium.launchPersistentContext(profile, { ...launchOptions, args });
  try {
    const mail = await serve({
      '/': '<h1>private-letter</h1><script>setInterval(() => console.log("private-letter") || fetch("/poll"), 300)</script>',
      '/poll': 'private-letter',
    });
    await user.addCookies([
      ...(await page.context().cookies()),
      { name: 'mail', value: 'private-cookie', url: mail.url },
    ]);
    const tab = user.pages()[0]!;
    await tab.goto(mail.url);
    const before = await user.cookies();
    const [port] = (await readFile(join(profile, 'DevToolsActivePort'), 'utf8')).split('\n');
    const env = { ...settingsFor(site), BROWSER_CDP_URL: `http://127.0.0.1:${port}`, LOGIN_HEADERS: '{"X-Key":"k"}' };

    // A failure, since the runner then looks for a page to put in the report.
    const [attempt] = (await cli.run(['check', '--json'], env)).lines;
    expect(attempt).toMatchObject({ verdict: 'down', submitted: true });
    expect([site.clicks, site.logins]).toEqual([1, 1]);

    expect(user.pages().map((each) => each.url())).toEqual([`${mail.url}/`]);
    expect(await user.cookies()).toEqual(before);
    await expect(tab.getByRole('heading')).toHaveText('private-letter');
    const report = await reportText(attempt.reportDir);
    expect(report).toContain('frame-snapshot');
    expect(report.match(/.{0,200}private-(letter|cookie)/)?.[0]).toBeUndefined();
    expect(await readdir(join(folder, '.loginwatch'))).not.toContain('cookies.json');
  } finally {
    await user.close();
  }
});
