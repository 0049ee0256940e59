import { randomBytes, scrypt } from 'node:crypto';
import type { Settings } from '../../common/settings/schema.js';
import type { Target } from '../policy/state.js';

// Over 32 MB, so that the allocator gives the memory back at once. It keeps the default's 16 MB for good.
const COST = { N: 2 ** 15, r: 8, p: 1, maxmem: 64 * 1024 * 1024 };

/** Names the watched login without a secret. With the salt of `before`, the same credentials give the same fingerprint. */
export async function targetOf(settings: Settings, before?: Target): Promise<Target> {
  const { host, origin, pathname } = new URL(settings.LOGIN_URL);
  const salt = before?.fingerprint.split('.')[0] ?? randomBytes(16).toString('base64url');
  const credentials = JSON.stringify([settings.LOGIN_USERNAME, settings.LOGIN_PASSWORD, settings.LOGIN_TOTP_SECRET]);
  const hash = await new Promise<Buffer>((resolve, reject) => {
    scrypt(credentials, salt, 16, COST, (error, key) => (error ? reject(error) : resolve(key)));
  });
  // What follows a semicolon is a session id on some servers.
  return {
    site: host,
    page: origin + pathname.replace(/;.*/, ''),
    fingerprint: `${salt}.${hash.toString('base64url')}`,
  };
}

/** Cuts the user, the password, the query and the fragment from each URL in a text. */
export function withoutUrlSecrets(text: string): string {
  return text.replace(/\b(https?:\/\/)(?:[^\s/?#]*@)?([^\s?#;"'<>]*)(?:[?#;][^\s"<>]*[^\s"'<>.,)])?/gi, '$1$2');
}
