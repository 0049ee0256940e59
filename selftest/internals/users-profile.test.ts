import { expect } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeProject } from '../support/project.js';
import { contents } from '../secrets/leaks.js';
import { ROOT, startProcess } from '../support/process.js';
import { test } from '../support/test.js';

test('users-profile.ts: the runner neither traces nor copies a context that is left alone', async ({
  folder,
  launchOptions,
}) => {
  const path = (file: string) => JSON.stringify(join(ROOT, file));
  makeProject(folder, {
    'playwright.config.mjs': `export default { use: ${JSON.stringify({ trace: 'on', launchOptions })} };`,
    'a.spec.mts': `import { test } from ${path('node_modules/@playwright/test/index.mjs')};
      import { leaveAlone } from ${path('browser/internals/users-profile.ts')};
      test('t', async ({ browser }) => {
        const profile = await browser.newContext();
        await leaveAlone(profile);
        await (await profile.newPage()).setContent('<h1></h1><script>' +
          'console.log(document.querySelector("h1").textContent = "private" + "-tab")</script>');
        throw new Error('on purpose');
      });`,
  });

  const cli = join(ROOT, 'node_modules/@playwright/test/cli.js');
  const env = { PLAYWRIGHT_JSON_OUTPUT_FILE: join(folder, 'run.json') };
  await startProcess(process.execPath, [cli, 'test', '--reporter=json'], folder, env).done;

  const [{ errors }] = JSON.parse(readFileSync(env.PLAYWRIGHT_JSON_OUTPUT_FILE, 'utf8')).suites[0].specs[0].tests[0]
    .results;
  expect(errors, 'the runner fails on a context with no recording').toMatchObject([
    { message: expect.stringContaining('on purpose') },
  ]);
  const files = Object.entries(contents(join(folder, 'test-results')));
  expect(files.map(([name]) => name).join()).toContain('test.trace');
  expect(files.flatMap(([name, text]) => (text.includes('private-tab') ? [name] : []))).toEqual([]);
});
