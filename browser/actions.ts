import { isPagesDoing } from './internals/errors.js';

/** False when the action was blocked, or the page changed under it, so that the caller looks again. */
export async function tryAction(act: () => Promise<unknown>): Promise<boolean> {
  try {
    await act();
    return true;
  } catch (error) {
    if (isPagesDoing(error)) return false;
    throw error;
  }
}

/** Options for a click or a key that may navigate. Playwright would wait for a server that may never answer. */
export function withoutWaiting(timeout: number): { timeout: number } {
  return Object.assign({ timeout }, { noWaitAfter: true });
}
