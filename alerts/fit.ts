import { plainLine } from '../common/plain-text.js';
import type { Alert } from './alert.js';

export interface Format {
  limit: number;
  /** Default: UTF-16 units, which is the strictest count of characters. */
  size?: (text: string) => number;
  /** Makes words literal in the receiver's markup. */
  escape?: (words: string) => string;
  /** Writes the hand-off link so that it can be opened. */
  link?: (url: string) => string;
}

/** The alert's text as one literal line within a receiver's limit. Only words are cut, never the link. */
export function fit(alert: Alert, format: Format): string {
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
