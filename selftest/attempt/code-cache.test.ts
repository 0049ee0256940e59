import { expect } from '@playwright/test';
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT, startProcess } from '../support/process.js';
import { test } from '../support/test.js';

test('compiled code is reused, but never for other source, nor when damaged', async ({ folder }) => {
  const bundle = join(folder, 'node_modules/playwright-core/lib/coreBundle.js');
  const cache = join(folder, 'node_modules/.cache/loginwatch/coreBundle');
  mkdirSync(dirname(bundle), { recursive: true });
  const install = (word: string) => writeFileSync(bundle, `exports.word = () => '${word}';`);
  const run = async () => {
    const script = `console.log(JSON.stringify({ word: require(${JSON.stringify(bundle)}).word() }))`;
    const args = ['--require', join(ROOT, 'dist/infra/code-cache.cjs'), '-e', script];
    return (await startProcess(process.execPath, args, folder, {}).done).lines[0]?.word;
  };

  install('old');
  expect(await run()).toBe('old');
  const written = statSync(cache).mtimeMs;
  expect(await run()).toBe('old');
  expect(statSync(cache).mtimeMs).toBe(written);

  // Of the same length, which is all that V8 compares.
  install('new');
  expect(await run()).toBe('new');

  const damaged = readFileSync(cache).fill(0, 64);
  writeFileSync(cache, damaged);
  expect(await run()).toBe('new');
  expect(readFileSync(cache)).not.toEqual(damaged);
});
