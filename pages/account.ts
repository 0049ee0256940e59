import { setTimeout as sleep } from 'node:timers/promises';

export interface Account {
  /** Empty on a site that has only a password. */
  readonly username: string;
  readonly password: string;
  /** The current one-time code, waiting for the next if this one is about to expire. Needs LOGIN_TOTP_SECRET. */
  code(): Promise<string>;
  /** Gives back a code or link that the flow has fetched, which is then scrubbed, and counts as the credential. */
  credential(value: string): string;
}

/** What signs in. A flow may pass details of its own to `loginPage.enter`. */
export type Details = Omit<Account, 'credential'>;

/** Time to type a code and have it arrive. */
const CODE_LIFE_NEEDED_MS = 5000;

/** A code that will still be good when it arrives. `seed` is base32 or an otpauth:// URI. */
export async function freshCode(seed: string): Promise<string> {
  const { TOTP, URI } = await import('otpauth');
  const totp = /^otpauth:/i.test(seed) ? URI.parse(seed) : new TOTP({ secret: seed });
  if (!(totp instanceof TOTP))
    throw new Error('LOGIN_TOTP_SECRET is for counter-based codes; only time-based ones work');
  const timestamp = Date.now() + waitForFreshCode(Date.now(), totp.period * 1000);
  await sleep(Math.max(0, timestamp - Date.now()));
  return totp.generate({ timestamp });
}

export function waitForFreshCode(now: number, periodMs: number): number {
  const left = periodMs - (now % periodMs);
  return left < Math.min(CODE_LIFE_NEEDED_MS, periodMs / 2) ? left : 0;
}
