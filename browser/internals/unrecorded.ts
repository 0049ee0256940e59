import type { BrowserContext, Frame } from '@playwright/test';

interface ApiOwner {
  _wrapApiCall?<T>(call: () => Promise<T>, options: { internal: boolean }): Promise<T>;
}

/**
 * Keeps a read out of the trace and the report, where each would be a step with two snapshots of the page.
 * Playwright has no public way to do so.
 */
export function unrecorded<T>(owner: Frame | BrowserContext, read: () => Promise<T>): Promise<T> {
  return (owner as ApiOwner)._wrapApiCall?.(read, { internal: true }) ?? read();
}

/** Callers take a failed read for a page that is changing, so a broken `unrecorded` has to be found before them. */
export async function checkUnrecorded(context: BrowserContext): Promise<void> {
  const works =
    (context as ApiOwner)._wrapApiCall && (await unrecorded(context, () => Promise.resolve(true)).catch(() => false));
  if (works !== true) {
    throw new TypeError(
      "This Playwright's _wrapApiCall has changed. Install the version that loginwatch's package.json names.",
    );
  }
}
