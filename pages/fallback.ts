import type { Locator } from '@playwright/test';
import type { Outcome } from '../common/verdict.js';

export type ControlRole = 'opener' | 'username' | 'password' | 'submit';

/** What the pages turn to when a selector and detection have both failed. No method throws. */
export interface Fallback {
  /** A locator that worked before and still fits. Costs one look at the page. */
  remembered(role: ControlRole): Promise<Locator | undefined>;
  /** Asks vision, if it is on, and remembers the answer. Only for a page that has settled and is not plainly down. */
  locate(role: ControlRole): Promise<Locator | undefined>;
  /** Asks vision, if it is on, what a page that gave no evidence means. */
  readAnswer(): Promise<Outcome | undefined>;
}
