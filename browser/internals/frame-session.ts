import type { CDPSession, Frame } from '@playwright/test';

/** Playwright has no way to ask whether a frame has a process of its own, and says so only in this error. */
const SHARES_A_PROCESS = 'does not have a separate CDP session';

/** A DevTools session for the frame. Undefined when the frame is gone, or runs in its parent's process. */
export async function ownCdpSession(frame: Frame): Promise<CDPSession | undefined> {
  try {
    return await frame.page().context().newCDPSession(frame);
  } catch (error) {
    if (frame.isDetached() || String(error).includes(SHARES_A_PROCESS)) return undefined;
    throw error;
  }
}
