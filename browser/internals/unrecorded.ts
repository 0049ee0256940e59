import type { BrowserContext, Frame } from '@playwright/test';

interface ApiOwner {
  _wrapApiCall<T>(call: () => Promise<T>, options: { internal: boolean }): Promise<T>;
}

/**
 * Keeps a read out of the trace and the report, where each would be a step with two snapshots of the page.
 * Playwright has no public way to do so, so a self-test holds it to this one.
 */
export function unrecorded<T>(owner: Frame | BrowserContext, read: () => Promise<T>): Promise<T> {
  return (owner as unknown as ApiOwner)._wrapApiCall(read, { internal: true });
}
