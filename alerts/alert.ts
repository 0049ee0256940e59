import * as z from 'zod';
import { plainLine } from '../common/plain-text.js';
import { VERDICTS } from '../common/verdict.js';

/** The body of the generic webhook. */
export const alertSchema = z.object({
  /** The same across retries and restarts. */
  id: z.string(),
  event: z.enum(['up', 'down', 'needs-you', 'stopped', 'test']),
  /** Stands alone on a phone. */
  text: z.string(),
  /** The login page's host. */
  site: z.string(),
  verdict: z.enum(VERDICTS).nullable(),
  reason: z.string().nullable(),
  at: z.iso.datetime(),
  attempts: z.number(),
  downSince: z.iso.datetime().nullable(),
  /** loginwatch's own address for a hand-off, which is also in `text`. */
  link: z.string().optional(),
});
export type Alert = z.infer<typeof alertSchema>;

/** A heading, for the receivers that show one. */
export function alertTitle({ site }: Alert): string {
  return site ? `loginwatch: ${plainLine(site, 100)}` : 'loginwatch';
}

interface TextFormat {
  limit: number;
  /** Default: UTF-16 units, which is the strictest count of characters. */
  size?: (text: string) => number;
  /** Makes words literal in the receiver's markup. */
  escape?: (words: string) => string;
  /** Writes the hand-off link so that it can be opened. */
  link?: (url: string) => string;
}

/** The alert's text as one literal line within a receiver's limit. Only words are cut, never the link. */
export function fitText(alert: Alert, format: TextFormat): string {
  const { limit, size = (text: string) => text.length, escape = (words: string) => words } = format;
  const parts = alert.link ? alert.text.split(alert.link) : [alert.text];
  const link = alert.link && (format.link?.(alert.link) ?? alert.link);
  const cutTo = (length: number) => {
    const [before, ...after] = parts.map((words) => escape(plainLine(words, length)));
    return [before, link, ...after].filter(Boolean).join(' ');
  };
  // Cutting comes before escaping, so that no escape is cut in half.
  let length = limit;
  while (length > 1 && size(cutTo(length)) > limit) length = Math.floor(length * 0.95);
  return cutTo(length);
}
