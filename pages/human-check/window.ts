import type { Page } from '@playwright/test';
import { SECOND } from '../../common/duration.js';
import { within } from '../../common/wait.js';

const ANSWER_MS = 5 * SECOND;

/** Shows the page's window while `work` runs. Otherwise it is off screen on a desktop, out of the user's way. */
export async function withWindowInFront<T>(page: Page, work: () => Promise<T>): Promise<T> {
  // A remote browser may have no window to move, and its user can still reach the page.
  const attempt = <R>(move: Promise<R>) =>
    within(
      ANSWER_MS,
      move.catch(() => undefined),
    );
  const putBack = await attempt(bringForward(page));
  try {
    return await work();
  } finally {
    if (putBack) await attempt(putBack());
  }
}

async function bringForward(page: Page): Promise<() => Promise<void>> {
  const session = await page.context().newCDPSession(page);
  const { windowId, bounds } = await session.send('Browser.getWindowForTarget');
  // Chrome takes a window's state and its place only one at a time.
  await session.send('Browser.setWindowBounds', { windowId, bounds: { windowState: 'normal' } });
  await session.send('Browser.setWindowBounds', { windowId, bounds: { left: 0, top: 0 } });
  await page.bringToFront();
  return async () => {
    await session.send('Browser.setWindowBounds', { windowId, bounds: { left: bounds.left, top: bounds.top } });
    await session.detach();
  };
}
