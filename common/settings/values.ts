import * as z from 'zod';
import { DAY, formatDuration, HOUR, MINUTE, parseDuration, SECOND } from '../duration.js';
import { withScheme } from '../url.js';

// The kinds of value that settings have. Each message follows the setting's name, and never quotes its value.

/** Ends a `reader` with what is wrong and how to fix it. */
export class Refusal extends Error {}

export function reader<Value>(read: (text: string) => Value) {
  return z.string().transform((text, context) => {
    try {
      return read(text.trim());
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      context.addIssue(error.message);
      return z.NEVER;
    }
  });
}

export const text = z.string().trim();

export const flag = text.pipe(z.stringbool({ error: 'must be true or false' }));

export function orOff<Value>(read: (text: string) => Value): (text: string) => Value | 'off' {
  return (text) => (text.toLowerCase() === 'off' ? 'off' : read(text));
}

export function readCount(text: string, fix: string, least = 0, most = Number.MAX_SAFE_INTEGER): number {
  if (!/^\d+$/.test(text) || Number(text) < least || Number(text) > most) throw new Refusal(fix);
  return Number(text);
}

export function readDuration(text: string, example: string, least = SECOND): number {
  const ms = parseDuration(text);
  if (ms === undefined && /^\d+$/.test(text)) throw new Refusal(`needs a unit, such as ${example}`);
  if (ms === undefined) throw new Refusal(`must be a number and a unit (s, m or h), such as ${example}`);
  if (ms < least) throw new Refusal(`must be at least ${formatDuration(least)}, such as ${example}`);
  if (ms > DAY) throw new Refusal(`must be at most 24h, such as ${example}`);
  return ms;
}

/** Cron's steps start again each minute, hour and day, so it keeps only the intervals that divide one. */
export function readInterval(text: string): number {
  const ms = readDuration(text, '5m');
  const kept = [...steps(SECOND, MINUTE, 's'), ...steps(MINUTE, HOUR, 'm'), ...steps(HOUR, DAY, 'h')];
  if (kept.some((step) => step.ms === ms)) return ms;
  const nearest = [kept.findLast((step) => step.ms < ms), kept.find((step) => step.ms > ms)];
  const advice = nearest.map((step) => step?.label).join(' or ');
  throw new Refusal(`must divide a minute, an hour or a day in whole units, so that cron can keep it; use ${advice}`);
}

/** An absolute address. One without a scheme gets https://. */
export function readAddress(text: string, example: string, schemes = ['http', 'https']): string {
  const address = withScheme(text);
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (
    !url ||
    !schemes.includes(url.protocol.slice(0, -1)) ||
    /\p{Cc}/u.test(text) ||
    (address !== text && !startsWithHost(text))
  ) {
    throw new Refusal(`must be a web address, such as ${example}`);
  }
  return address;
}

export function readHeaders(text: string): Record<string, string> {
  const headers = z.record(z.string(), z.union([z.string(), z.number().transform(String)])).safeParse(parseJson(text));
  if (!headers.success) throw new Refusal('must be a JSON object of texts, such as {"X-Monitor": "value"}');
  for (const [name, value] of Object.entries(headers.data)) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name))
      throw new Refusal('has a header name that HTTP forbids; use letters, digits and -');
    if (!/^[\t -~]*$/.test(value)) throw new Refusal(`has a line break or non-ASCII character in ${name}; remove it`);
  }
  return headers.data;
}

/** By part of a label, or a locator: the text to type, the option to choose, or whether to tick. */
export function readFields(text: string): Record<string, string | boolean> {
  const value = z.union([z.string().regex(/^[^\r\n]*$/), z.boolean(), z.int().transform(String)]);
  const fields = z.record(z.string().trim().min(1), value).safeParse(parseJson(text));
  if (fields.success) return fields.data;
  throw new Refusal('must be a JSON object of one-line texts or true, such as {"Account ID": "A-77", "terms": true}');
}

function steps(unit: number, whole: number, letter: string): { ms: number; label: string }[] {
  return Array.from({ length: whole / unit }, (_, index) => index + 1)
    .filter((count) => whole % (count * unit) === 0)
    .map((count) => ({ ms: count * unit, label: `${count}${letter}` }));
}

/** With https:// before it, any stray word or mail address would pass for a URL. */
function startsWithHost(text: string): boolean {
  const host = text.replace(/^[^/@]*@(?=.*\/)/, '').replace(/[/?#].*/, '');
  return !host.includes('@') && /^localhost$|.\..|:\d+$|^\[/.test(host);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The error quotes the text, which is a secret.
    return undefined;
  }
}
