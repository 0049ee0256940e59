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
