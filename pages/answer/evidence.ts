import type { Outcome } from '../../common/verdict.js';
import type { Exchange, LoginRequest } from './exchange.js';
import type { Sight } from './sight.js';

/** All that the verdict rests on, as plain data. */
export interface Evidence {
  /** The page just before submitting; missing when a flow submitted by itself. */
  before?: Sight;
  now: Sight;
  /** Dialogs, and alerts that have since gone from the form. */
  passing: string[];
  login?: LoginRequest;
  /** The latest page loaded since submitting. */
  landing?: Exchange;
  /** A cookie or a storage entry is new or changed. */
  newSession: boolean;
  /** The attempt began with cookies of the user's choice, which might hold a session. */
  keptCookies: boolean;
  /** What someone who has not signed in gets at the same address; missing until it has been loaded. */
  visitor?: Visit;
  /** The LOGIN_SUCCESS_ settings, if any is set. */
  success?: { holds: boolean; heldBefore: boolean; byUrlAlone: boolean };
  codeEntered: boolean;
  username?: string;
  downText?: string;
  rejectedText?: string;
}

/** `refused` is a 401 or 403, and `unknown` a page that did not load or met a human check. */
export type Visit = Sight | 'refused' | 'unknown';

/** A verdict for now. */
export interface Reading {
  outcome: Outcome;
  /** How long it must stand, on a quiet page, to be final. */
  holdMs: number;
  /** What would move things on. */
  wants?: 'visitor' | 'code';
}

export const HOLD = {
  none: 0,
  /** Long enough for a script to put up a second message, or take back a first. */
  moment: 500,
  settled: 2000,
  /** Nothing speaks either way, so give timers and sockets their chance. */
  patient: 5000,
  /** The page is at work: this verdict stands only when the time is up. */
  toTheEnd: Infinity,
} as const;

export function hold(holdMs: number, outcome: Outcome | undefined): Reading | undefined {
  return outcome && { outcome, holdMs };
}

export function unclear(reason: Outcome['reason'], message: string): Reading {
  return { outcome: { verdict: 'unclear', reason, message }, holdMs: HOLD.patient };
}
