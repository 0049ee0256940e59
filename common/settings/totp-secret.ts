import { Refusal } from './values.js';

const OPTIONS = { algorithm: /^SHA(1|224|256|384|512)$/, digits: /^([6-9]|10)$/, period: /^[1-9]\d{0,3}$/ };

/** Upper-case base32, or an otpauth URI that holds only what makes the codes. */
export function readTotpSecret(text: string): string {
  if (!text.includes(':')) return readSeed(text);
  if (!/^otpauth:\/\/totp\//i.test(text)) {
    throw new Refusal("must be an otpauth://totp/ URI or the key itself; copy it from the site's authenticator set-up");
  }
  const given = new URLSearchParams(text.replace(/^[^?]*/, '').toLowerCase());
  const kept = new URLSearchParams({ secret: readSeed(given.get('secret') ?? '') });
  for (const [name, pattern] of Object.entries(OPTIONS)) {
    const value = given.get(name)?.toUpperCase();
    if (value && !pattern.test(value)) throw new Refusal(`has a "${name}" that makes no codes; copy the URI again`);
    if (value) kept.set(name, value);
  }
  return `otpauth://totp/login?${kept.toString()}`;
}

function readSeed(text: string): string {
  const seed = text.replace(/[\s-]/g, '').replace(/=+$/, '').toUpperCase();
  if (/^[A-Z2-7]{8,}$/.test(seed)) return seed;
  throw new Refusal("must be the base32 key (A-Z and 2-7) from the site's authenticator set-up, not a code");
}
