import * as z from 'zod';
import { outboxSchema } from '../../alerts/outbox.js';
import { attemptSchema } from '../../common/attempt.js';
import { VERDICTS } from '../../common/verdict.js';

export const STATE_FORMAT = 1;
/** A day of attempts at the default interval. */
export const HISTORY_LENGTH = 288;

const verdict = z.enum(VERDICTS);
const count = z.number().int().nonnegative();
/** Epoch milliseconds, within what a Date can hold. */
const time = z.number().min(0).max(8e15);

/** Whose login is watched. It holds no secret. */
const targetSchema = z.object({
  /** The login page's host. */
  site: z.string(),
  /** LOGIN_URL without its query, which may hold a token. */
  page: z.string(),
  fingerprint: z.string(),
});
export type Target = z.infer<typeof targetSchema>;

/** What has happened since the last pass. */
const outageSchema = z.object({
  downSince: z.iso.datetime().nullable(),
  attempts: count,
  /** Attempts that found the login down. */
  failures: count,
  /** Attempts that loaded a page with no login form. */
  formless: count,
  /** What the user has been alerted to, so that it is said once. */
  told: z.array(z.enum(['down', 'no-form', 'rejected', 'unclear'])),
});

/** What protects the account. It outlives a finished watch. */
const accountSchema = z.object({
  rejections: count,
  /** Whether the latest attempt counted as a rejection. */
  justRejected: z.boolean(),
  /** The user said on the status page that the password is right. */
  trusted: z.boolean(),
});

/** Everything that a watch remembers: the content of WATCH_DIR/state.json. */
export const stateSchema = z.object({
  format: z.literal(STATE_FORMAT),
  target: targetSchema,
  totals: z.record(verdict, count),
  /** How many attempts in a row have had the latest verdict. */
  streak: count,
  formSeen: z.boolean(),
  outage: outageSchema,
  account: accountSchema,
  /** The latest alert about a human check, and whether that check has been passed since. */
  challengeAlert: z.object({ at: time, passed: z.boolean() }).nullable(),
  /** When the latest attempt began, and when the latest password went out. */
  startedAt: time.nullable(),
  passwordAt: time.nullable(),
  /** A back-off: the longer of some intervals and the time that the site asked for. */
  hold: z.object({ cause: verdict, from: time, intervals: count, askedMs: z.number().nonnegative() }).nullable(),
  /** Set while an attempt has no result, and tells the next process how far one that it finds here got. */
  inFlight: z.enum(['started', 'on-page', 'submitted']).nullable(),
  paused: z.boolean(),
  ended: z
    .object({
      verdict,
      /** The last alert's words. */
      text: z.string(),
      /** After rejections: the limit in force then, or null for none. */
      limit: count.nullable(),
      locked: z.boolean(),
      /** Whether a process saw the last alert off. Until then, a restart is the same watch. */
      closed: z.boolean(),
    })
    .nullable(),
  /** For `status`, which may run without the watch's settings. */
  nextAt: z.iso.datetime().nullable(),
  history: z.array(attemptSchema.extend({ number: count })),
  outbox: outboxSchema,
});
export type State = z.infer<typeof stateSchema>;

export const NO_OUTAGE: State['outage'] = { downSince: null, attempts: 0, failures: 0, formless: 0, told: [] };
export const CLEAR_ACCOUNT: State['account'] = { rejections: 0, justRejected: false, trusted: false };

export function newState(target: Target): State {
  return {
    format: STATE_FORMAT,
    target,
    totals: { up: 0, down: 0, rejected: 0, challenged: 0, unclear: 0, error: 0 },
    streak: 0,
    formSeen: false,
    outage: NO_OUTAGE,
    account: CLEAR_ACCOUNT,
    challengeAlert: null,
    startedAt: null,
    passwordAt: null,
    hold: null,
    inFlight: null,
    paused: false,
    ended: null,
    nextAt: null,
    history: [],
    outbox: [],
  };
}

export function attemptCount({ totals }: State): number {
  return Object.values(totals).reduce((sum, total) => sum + total, 0);
}
