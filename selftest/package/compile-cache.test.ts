import { expect } from '@playwright/test';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compileCacheEnv } from '../../system/compile-cache.js';
import { test } from '../support/test.js';

test('the compile cache is kept until it has grown too large', ({ folder }) => {
  writeFileSync(join(folder, 'first'), '');
  expect(compileCacheEnv(folder)).toEqual({ NODE_COMPILE_CACHE: folder });
  expect(existsSync(join(folder, 'first'))).toBe(true);

  for (let file = 0; file < 2000; file++) writeFileSync(join(folder, String(file)), '');
  compileCacheEnv(folder);
  expect(existsSync(join(folder, 'first'))).toBe(false);
});
