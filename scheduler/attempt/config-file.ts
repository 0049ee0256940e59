import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { builtFile } from '../../system/built-file.js';

export const BUILT_CONFIG = builtFile('playwright.config.js');

/** In Playwright's own order. */
const NAMES = ['ts', 'js', 'mts', 'mjs', 'cts', 'cjs'].map((extension) => `playwright.config.${extension}`);
const IMPORTS_OURS = /^(?!\s*(\/\/|\/?\*)).*['"]loginwatch\/config['"]/m;

/**
 * The current folder's Playwright config, if it imports loginwatch/config. Any other is there for the user's own
 * tests: it could start their servers, or sign the browser in beforehand.
 */
export function attemptConfig(folder = process.cwd()): string {
  const own = NAMES.map((name) => resolve(folder, name)).find(existsSync);
  return own && IMPORTS_OURS.test(readFileSync(own, 'utf8')) ? own : BUILT_CONFIG;
}
