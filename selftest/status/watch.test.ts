import { expect } from '@playwright/test';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MINUTE } from '../../common/duration.js';
import { startDemoSite } from '../../demo/site.js';
import { test } from '../support/test.js';

// oxlint-disable-next-line playwright/no-skipped-test
test.skip(process.platform === 'win32', 'It freezes the watch with a signal.');

test('the page of a plain watch notices a freeze, and gets the last update', async ({ cli, serve, page, folder }) => {
  const site = await startDemoSite({ humanCheck: 'none' });
  let answerAlert = () => {};
  const answered = new Promise<string>((resolve) => (answerAlert = () => resolve('ok')));
  const receiver = await serve({ '*': () => answered });
  const { child, done } = cli.start(['watch'], {
    LOGIN_URL: site.url,
    LOGIN_USERNAME: site.username,
    LOGIN_PASSWORD: site.password,
    ALERT_URL: receiver.url,
    STATUS_PORT: '0',
  });
  try {
    const urlFile = join(folder, '.loginwatch/status-url');
    await expect.poll(() => existsSync(urlFile) && readFileSync(urlFile, 'utf8')).toContain('\n');
    await page.clock.install();
    await page.goto(readFileSync(urlFile, 'utf8'));
    const connection = page.locator('#connection');
    await expect(connection).toHaveText('Live');

    child.kill('SIGSTOP');
    await page.getByRole('button', { name: 'Check now' }).press('Enter');
    await expect(page.locator('#reply')).toHaveText(/^Asking/);
    await page.clock.fastForward(MINUTE);
    await expect(connection).toHaveText('Not answering');
    await expect(page.locator('#reply')).toContainText('may be frozen');
    child.kill('SIGCONT');
    await expect(connection).toHaveText('Live');

    await expect(page.getByLabel('Alerts')).toContainText('pending');
    answerAlert();
    expect((await done).code).toBe(0);
    await expect(connection).toHaveText('The watch has ended');
    await expect(page.getByLabel('Alerts')).toContainText('delivered');
    await expect(page.locator('#attempt-1')).toContainText('Report kept');
  } finally {
    child.kill('SIGCONT');
    await site.close();
  }
});
