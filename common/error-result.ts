import { stripVTControlCharacters } from 'node:util';
import type { Result } from './attempt.js';
import { plainLine } from './plain-text.js';
import type { Reason } from './verdict.js';

/** The result of an attempt that loginwatch or the flow broke. Scrub `message` first. */
export function errorResult(reason: Reason<'error'>, message: string): Result {
  const line = plainLine(stripVTControlCharacters(message), 400);
  return { verdict: 'error', reason, message: line, submitted: false, reached: 'nothing', hints: [] };
}
