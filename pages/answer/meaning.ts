import { HOUR, MINUTE, SECOND } from '../../common/duration.js';
import type { Outcome } from '../../common/verdict.js';
import { APOLOGY, BACKEND_ERROR, MISHAP, OUT_OF_SERVICE, WAITING_ROOM } from './words/outage.js';
import { HUMAN_CHECK, LOCKED, LOGIN_FAILED, ONLY_POSSIBLY, THROTTLED, WRONG_DETAILS } from './words/refusal.js';

interface Rule extends Pick<Outcome, 'verdict' | 'reason'> {
  fits: (line: string) => boolean;
}

/** In order of rank: a backend error outranks "wrong password", which outranks a bare apology. */
const RULES: Rule[] = [
  { verdict: 'rejected', reason: 'account-locked', fits: saysLocked },
  {
    verdict: 'down',
    reason: 'throttled',
    fits: (line) => THROTTLED.test(line) && !isWarning(line) && !isOutage(line),
  },
  { verdict: 'down', reason: 'backend-error', fits: (line) => BACKEND_ERROR.test(line) },
  { verdict: 'down', reason: 'maintenance', fits: (line) => OUT_OF_SERVICE.test(line) },
  { verdict: 'down', reason: 'waiting-room', fits: (line) => WAITING_ROOM.test(line) },
  {
    verdict: 'rejected',
    reason: 'wrong-credentials',
    fits: (line) => WRONG_DETAILS.test(line) && !HUMAN_CHECK.test(line),
  },
  { verdict: 'challenged', reason: 'token-refused', fits: (line) => HUMAN_CHECK.test(line) },
  { verdict: 'down', reason: 'site-error', fits: (line) => MISHAP.test(line) },
  { verdict: 'rejected', reason: 'login-failed', fits: (line) => LOGIN_FAILED.test(line) },
  { verdict: 'down', reason: 'site-error', fits: (line) => APOLOGY.test(line) },
];

/** What the site's messages mean, quoting the one that decides. */
export function meaningOf(lines: string[]): Outcome | undefined {
  for (const { verdict, reason, fits } of RULES) {
    const line = lines.find(fits);
    if (line === undefined) continue;
    const outcome = { verdict, reason, message: quote(line) };
    return reason === 'throttled' ? { ...outcome, retryAfterMs: askedWait(lines.join(' ')) } : outcome;
  }
  return undefined;
}

export function saysLocked(line: string): boolean {
  const sentences = line.split(/(?<=[.!。！])\s*/);
  return sentences.some((each) => LOCKED.test(each) && !ONLY_POSSIBLY.test(each) && !BACKEND_ERROR.test(each));
}

/** Not cut to length here: a secret that is cut in two would get past the scrubber. */
export function quote(line: string): string {
  return `"${line}"`;
}

/** "Too many attempts will lock your account" is said along with a plain rejection. */
function isWarning(line: string): boolean {
  return /\b(will|may|can) (\w+ ){0,4}(lock|block)/i.test(line);
}

/** "Down for maintenance, try again in 10 minutes" is not about this account. */
function isOutage(line: string): boolean {
  return /maintenance/i.test(line);
}

function askedWait(text: string): number | undefined {
  const match =
    /(\d+) ?(?:(se[ckg]|san|сек|秒|초)|(min|dak|мин|分|분)|(h|stund|or[ae]|uur|godz|час|saat|時間|시간|小时))/i.exec(
      text,
    );
  return match ? Number(match[1]) * (match[2] ? SECOND : match[3] ? MINUTE : HOUR) : undefined;
}
