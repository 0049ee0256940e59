import { randomBytes } from 'node:crypto';
import { SECRET, TEST_SECRETS } from './keys.js';

type Claims = Partial<Record<'hostname' | 'action' | 'cdata', string>>;

/** The reply of siteverify. */
export type Verification = Claims & { success: boolean; 'error-codes': string[]; challenge_ts?: string };

/** Tokens that verify once, and only while they are fresh. */
export class Tokens {
  readonly #issued = new Map<string, { claims: Claims; at: number; spent: boolean }>();

  constructor(readonly lifetimeMs: number) {}

  issue(claims: Claims, now = Date.now()): string {
    const token = `0.${randomBytes(96).toString('base64url')}`;
    this.#issued.set(token, { claims, at: now, spent: false });
    return token;
  }

  verify(secret: string | undefined, token: string | undefined, now = Date.now()): Verification {
    if (!secret) return refusal('missing-input-secret');
    if (!token) return refusal('missing-input-response');
    const fixed = TEST_SECRETS.get(secret);
    if (fixed) return { success: fixed.length === 0, 'error-codes': fixed };
    if (secret !== SECRET) return refusal('invalid-input-secret');
    const issued = this.#issued.get(token);
    if (!issued) return refusal('invalid-input-response');
    if (issued.spent || now - issued.at >= this.lifetimeMs) return refusal('timeout-or-duplicate');
    issued.spent = true;
    return { success: true, 'error-codes': [], challenge_ts: new Date(issued.at).toISOString(), ...issued.claims };
  }
}

function refusal(code: string): Verification {
  return { success: false, 'error-codes': [code] };
}
