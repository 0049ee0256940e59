import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/**
 * The path of the browser to use, or undefined when there is none.
 * @param {string} [configured] BROWSER_PATH
 * @returns {string | undefined}
 */
export function findBrowser(configured) {
  const candidates = configured
    ? [configured]
    : (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'chromium'));
  return candidates.find((path) => existsSync(path));
}
