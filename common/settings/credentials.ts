import { decodePart } from '../url.js';
import type { Values } from './schema.js';

/**
 * Takes `user:password@` out of LOGIN_URL, which is shown everywhere. They are the account, unless LOGIN_PASSWORD
 * is another one: then they are for an HTTP Basic gate in front of the form.
 */
export function withoutUrlCredentials(values: Values): Values {
  if (!values.LOGIN_URL) return values;
  const url = new URL(values.LOGIN_URL);
  const username = decodePart(url.username) || undefined;
  const password = decodePart(url.password) || undefined;
  url.username = url.password = '';
  const { LOGIN_USERNAME = username, LOGIN_PASSWORD = password } = values;
  const isGate = password !== undefined && (LOGIN_PASSWORD !== password || LOGIN_USERNAME !== username);
  if (!isGate) return { ...values, LOGIN_URL: url.href, LOGIN_USERNAME, LOGIN_PASSWORD };
  const authorization = `Basic ${Buffer.from(`${username ?? ''}:${password}`).toString('base64')}`;
  return { ...values, LOGIN_URL: url.href, LOGIN_HEADERS: { authorization, ...values.LOGIN_HEADERS } };
}
