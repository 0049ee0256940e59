import * as z from 'zod';

export const VERDICTS = ['up', 'down', 'rejected', 'challenged', 'unclear', 'error'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** Any kebab-case reason is allowed; these are the ones that change what a watch does next. */
export const REASON = {
  /** down: a page loaded and had no login form. */
  noLoginForm: 'no-login-form',
  /** down: the site said "try again later" about this account. */
  throttled: 'throttled',
  /** down: status 429. */
  rateLimited: 'rate-limited',
  /** rejected: the site said the account is locked. */
  accountLocked: 'account-locked',
  /** challenged: the password was accepted, and a code went out by SMS, mail or push. */
  codeSent: 'code-sent',
  /** challenged: a block page. */
  blocked: 'blocked',
  /** error that cannot heal. */
  noBrowser: 'no-browser',
  /** error that cannot heal. */
  flowDoesNotLoad: 'flow-does-not-load',
  /** error: the attempt's process died, or was killed, before it gave a result. */
  noResult: 'no-result',
} as const;

export const outcomeSchema = z.object({
  verdict: z.enum(VERDICTS),
  reason: z.string().regex(/^[a-z0-9]+(-[a-z0-9]+)*$/),
  /** One plain sentence, which may quote the site. */
  message: z.string(),
  /** How long the site asked to be left alone. */
  retryAfterMs: z.number().nonnegative().optional(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

export function describeOutcome({ verdict, reason, message }: Outcome): string {
  return `${verdict} (${reason}): ${message}`;
}
