import { expect, type BrowserContextOptions, type Locator } from '@playwright/test';
import { Point } from '../../vision/target.js';
import { pointsAt } from './pixels.js';
import { test } from './vision-test.js';

const GREEN = 'background: #0c0; border: 0; color: #0c0';
const CANVAS = `<div style="height: 1500px"></div>
  <canvas width="600" height="300" style="width: 300px; border: 7px solid; margin: 0 0 1500px 40px"></canvas>
  <script>
    const canvas = document.querySelector('canvas'), pen = canvas.getContext('2d');
    pen.fillStyle = '#0c0';
    pen.fillRect(500, 40, 40, 32);
    canvas.onclick = ({ offsetX, offsetY }) => (document.title = offsetX + ' ' + offsetY);
  </script>`;

const SCREENS: Record<string, BrowserContextOptions> = {
  'a high-density screen': { viewport: { width: 500, height: 400 }, deviceScaleFactor: 2.5 },
  'a screen that the API would shrink': { viewport: { width: 2700, height: 400 } },
  'a phone that zooms out': { viewport: { width: 490, height: 800 }, deviceScaleFactor: 2, isMobile: true },
};

for (const [name, options] of Object.entries(SCREENS)) {
  test(`clicks a button drawn on a canvas, on ${name} that is scrolled`, async ({ browser, api, see }) => {
    const page = await browser.newPage(options);
    await page.setContent(CANVAS);
    await page.evaluate(() => scrollTo(0, 1300));
    api.answer = pointsAt('green');

    const button = await (await see(page)).locate('the green button');
    expect(button).toBeInstanceOf(Point);
    await page.evaluate(() => scrollTo(0, 0));
    await button.click();
    const [x, y] = (await page.title()).split(' ').map(Number);
    expect(Math.hypot(x! - 260, y! - 28)).toBeLessThan(4);
    await page.close();
  });
}

test('gives a locator through a scaled frame of another site and a shadow root', async ({ page, serve, api, see }) => {
  const site = await serve({
    '/inner': `<div style="height: 900px"></div><button>Other</button><x-go></x-go><div style="height: 900px"></div><script>
      document.querySelector('x-go').attachShadow({ mode: 'open' }).innerHTML =
        '<button style="margin-left: 150px"><b style="${GREEN}">Continue</b></button>';
      scrollTo(0, 800);
    </script>`,
  });
  await page.goto(`${site.url}/none`);
  await page.setContent(`<iframe src="http://localhost:${site.port}/inner"
    style="margin: 90px; padding: 30px; border: 20px solid; width: 500px; height: 300px; scale: 0.6"></iframe>`);
  api.answer = pointsAt('green');

  const { locator, code, point } = await (await see(page)).find('the Continue button');
  expect(point).toBeUndefined();
  expect(code).toContain(".contentFrame().getByRole('button', { name: 'Continue' })");
  await expect(locator).toHaveText('Continue');
});

test('takes a label for its field, a text for its element, and part of a picture for a point', async ({
  page,
  api,
  see,
}) => {
  const vision = await see(page);
  api.answer = pointsAt('green');
  await page.setContent(`<label for="a" style="${GREEN}">Name</label><input id="a">`);
  await expect((await vision.locate('the name')) as Locator).toHaveId('a');
  await page.setContent(`<h1 id="b" style="color: #0c0">Hi</h1>`);
  await expect((await vision.locate('the greeting')) as Locator).toHaveId('b');
  await page.setContent(`<div id="map" style="height: 300px;
    background: linear-gradient(#0c0, #0c0) 20px 20px / 30px 30px no-repeat"></div>`);
  expect(await vision.locate('the marker')).toMatchObject({ position: { x: 35, y: 35 } });
});

test('asks again when the page moves while the model looks', async ({ page, api, see }) => {
  await page.setContent(`<button style="${GREEN}">Continue</button>`);
  api.answer = async (call) => {
    await page.setContent(`<button>Delete all</button><p><button style="${GREEN}">Continue</button>`);
    return pointsAt('green')(call);
  };
  await expect((await (await see(page)).locate('Continue')) as Locator).toHaveText('Continue');
  expect(api.calls).toHaveLength(2);
});

test('never guesses', async ({ page, api, see }) => {
  await page.setContent(`<button style="${GREEN}">Go</button>`);
  const vision = await see(page);
  api.answer = pointsAt('blue');
  await expect(vision.locate('the exit')).rejects.toThrow(
    /could not locate the exit.*does not see it.*Nothing is blue/,
  );
  await expect(vision.read('the exit')).rejects.toThrow(/does not see it/);
  api.answer = pointsAt('green', { confidence: 0.4 });
  await expect(vision.locate('Go')).rejects.toThrow(/confidence is too low \(0\.4/);
  await expect(vision.act('go on')).rejects.toThrow(/confidence is too low/);
  api.answer = pointsAt('green', { box: { x: 5000, y: 10, width: 10, height: 10 } });
  await expect(vision.locate('Go')).rejects.toThrow(/where the page has nothing/);
});
