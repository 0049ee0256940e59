import { expect } from '@playwright/test';
import { PNG } from 'pngjs';
import { startDemoSite } from '../../demo/site.js';
import { boxOf, pointsAt } from './pixels.js';
import { PASSWORD, test } from './vision-test.js';

// Whatever must not be seen is red, and whatever must stay is green.
const ESCAPED = PASSWORD.replace('&', '&amp;');
const SESSION = '9f8e7d6c5b4a39281706f5e4';
const STYLE = '<style>.s, .s * { color: #f00; font: bold 18px sans-serif } input { width: 170px }</style>';
const PRIVATE = `${STYLE}<div class="s">
  <input type="password" value="not-a-known-secret"> <input name="pwd" value="toggled to plain">
  <input value="${ESCAPED}"> <input value="Tr0ub4"> <input autocomplete="one-time-code" value="A1B2">
  <input maxlength="1" value="7" style="width: 20px"> <textarea>x ${ESCAPED}</textarea>
  <select><option>${ESCAPED}</option></select>
  <p style="width: 90px; word-break: break-all">Wrong: ${ESCAPED}</p>
  <b>Tr0ub</b><i>4dor&amp;</i>horse <u>${encodeURIComponent(PASSWORD)}</u> <u>${ESCAPED.toUpperCase()}</u>
  <u>JBSW Y3DP EHPK 3PXP</u> <u>${SESSION}</u> <span id="generated"></span> <span id="open"></span> <span id="closed"></span></div>
  <style>#generated::after { content: '${PASSWORD}' }</style>
  <script>for (const mode of ['open', 'closed'])
    document.getElementById(mode).attachShadow({ mode }).innerHTML = '<b>${ESCAPED}</b>'</script>`;

for (const deviceScaleFactor of [1, 2]) {
  test(`masks every secret, in frames and shadow roots too, at scale ${deviceScaleFactor}`, async ({
    browser,
    serve,
    api,
    see,
  }) => {
    const site = await serve({
      '/frame': `<div style="height: 300px"></div>${PRIVATE}<div style="height: 300px"></div><script>scrollTo(0, 290)</script>`,
      '/nest': () => `<iframe src="${site.url}/frame" style="margin: 20px; width: 500px; height: 280px"></iframe>`,
      '/': () => `<div style="height: 500px"></div>${PRIVATE}<p style="color: #0c0">Public words</p>
        <iframe src="/frame" style="width: 400px; height: 320px; padding: 25px"></iframe>
        <iframe src="http://localhost:${site.port}/frame" style="width: 400px; height: 320px; scale: 0.7; rotate: 20deg"></iframe>
        <iframe src="http://localhost:${site.port}/nest" style="width: 380px; height: 320px"></iframe>
        <iframe src="http://localhost:${site.port}/frame" hidden></iframe><div style="height: 900px"></div>`,
    });
    const page = await browser.newPage({ deviceScaleFactor, viewport: { width: 1280, height: 720 } });
    await page.context().addCookies([{ name: 'session', value: SESSION, url: site.url }]);
    await page.goto(site.url);
    await page.evaluate(() => scrollTo(0, 480));
    const vision = await see(page, { secrets: ['JBSWY3DPEHPK3PXP'] });
    api.answer = pointsAt('green');

    await vision.sees(`the words ${PASSWORD}`);
    await vision.read('all of it', { x: 0, y: 0, width: 700, height: 300 });
    expect(boxOf(PNG.sync.read(await page.screenshot()), 'red')!.height).toBeGreaterThan(300);
    for (const { image } of api.calls) expect(boxOf(image, 'red')).toBeNull();
    expect(boxOf(api.calls[0]!.image, 'green')!.width).toBeGreaterThan(60);
    expect(api.calls[0]!.prompt).toContain('the words [secret]');
    expect(JSON.stringify([api.requests, test.info().attachments.map(({ body }) => `${body}`)])).not.toContain('Tr0ub');
    await page.close();
  });
}

test('leaves an empty field in view, and neither changes the page nor hands it a secret', async ({
  page,
  api,
  see,
}) => {
  await page.setContent(`<input type="password" style="background: #0c0"><p>Some words</p><script>
    window.heard = [];
    for (const name of ['includes', 'indexOf']) {
      const original = String.prototype[name];
      String.prototype[name] = function (...args) { heard.push(args[0]); return original.apply(this, args); };
    }
    new MutationObserver((changes) => heard.push(...changes.flatMap((each) => [...each.addedNodes].map(() => 'added'))))
      .observe(document.body, { childList: true, subtree: true });
  </script>`);
  api.answer = pointsAt('green');
  await (await see(page)).locate('the password field');
  expect(boxOf(api.calls[0]!.image, 'magenta')).toBeNull();
  expect(await page.evaluate('heard.join()')).not.toMatch(/Tr0ub|added/i);
});

test('sends nothing while a secret keeps moving', async ({ page, api, see }) => {
  await page.setContent(`<p id="p" style="position: absolute">${ESCAPED}</p>
    <script>p.animate({ left: ['0px', '90000px'] }, 900_000)</script>`);
  const vision = await see(page);
  await expect(vision.sees('anything')).rejects.toThrow(/did not hold still/);
  expect(api.requests).toEqual([]);

  await page.evaluate(() => document.getAnimations().forEach((animation) => animation.cancel()));
  api.answer = pointsAt('green');
  await vision.sees('anything');
  expect(boxOf(api.calls[0]!.image, 'magenta')).not.toBeNull();
});

test.describe('a screenshot that the flow took itself', () => {
  test.use({ deviceScaleFactor: 2, viewport: { width: 600, height: 400 } });

  test('is masked as the page was then, or else refused', async ({ page, api, see }) => {
    await page.setContent(`${STYLE}<p class="s" style="margin: 150px">${ESCAPED}`);
    const vision = await see(page);
    const stop = vision.followScreenshots();
    const before = await page.screenshot();
    const part = await page.locator('p').screenshot();
    stop();
    await page.setContent('Gone');
    api.answer = pointsAt('green');

    await vision.changed(before, 'the text went');
    expect(boxOf(PNG.sync.read(before), 'red')).not.toBeNull();
    expect(boxOf(api.calls[0]!.images[0]!, 'red')).toBeNull();
    await expect(vision.changed(part, 'the text went')).rejects.toThrow(/cannot be masked.*vision\.screenshot\(\)/);
    expect(api.calls).toHaveLength(1);
  });
});

test('is never pointed at a human check', async ({ page, api, see }) => {
  const vision = await see(page);
  api.answer = pointsAt('green');
  await expect(vision.act('tick "I am not a robot"')).rejects.toThrow(/never pointed at a human check/);
  await expect(vision.read('the CAPTCHA')).rejects.toThrow(/never pointed at a human check/);
  for (const humanCheck of ['checkbox', 'full-page'] as const) {
    const site = await startDemoSite({ humanCheck });
    await page.goto(site.url);
    await expect.poll(() => page.frames().length).toBeGreaterThan(1);
    await expect(vision.act('tick the box')).rejects.toThrow(/shows a human check/);
    await site.close();
  }
  expect(api.requests).toEqual([]);
});

test('masks a site’s own puzzle', async ({ page, api, see }) => {
  await page.setContent('<canvas id="captcha-image" style="background: #0c0"></canvas>');
  api.answer = pointsAt('green');
  await expect((await see(page)).read('the wavy letters')).rejects.toThrow(/does not see it/);
});
