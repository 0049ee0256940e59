import { SECOND } from './duration.js';

/** The wait that a Retry-After header asks for, in milliseconds. */
export function parseRetryAfter(header: string | undefined, now = Date.now()): number | undefined {
  const text = header?.trim() ?? '';
  if (/^\d+(\.\d+)?$/.test(text)) return Math.min(Math.ceil(Number(text) * SECOND), Number.MAX_SAFE_INTEGER);
  // Date.parse accepts nearly anything, and reads the zoneless legacy form as local time.
  if (!/^[a-z]{3}.*\d\d:\d\d:\d\d/i.test(text)) return undefined;
  const at = Date.parse(/GMT$/i.test(text) ? text : `${text} GMT`);
  return Number.isNaN(at) ? undefined : Math.max(0, at - now);
}
