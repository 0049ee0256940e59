import { appendFileSync } from 'node:fs';
import * as z from 'zod';
import { resultSchema } from './attempt.js';

/** All that the browser half tells the watch half, one JSON object a line. */
export const eventSchema = z.discriminatedUnion('type', [
  // Sent twice for each step: without a duration when it starts, and with one when it ends.
  z.object({ type: z.literal('step'), name: z.string(), durationMs: z.number().optional() }),
  // Sent just before the password may go out, and taken back if it turns out that nothing left the browser.
  z.object({ type: z.literal('submitting') }),
  z.object({ type: z.literal('not-submitted') }),
  z.object({
    type: z.literal('handoff-start'),
    /** What waits for the user: a human check, a code, a demand of the site, or a form to open or complete. */
    subject: z.enum(['check', 'code', 'demand', 'form']),
    reason: z.string(),
    message: z.string(),
    waitMs: z.number(),
    /** The X display that shows the browser, and the file with its key. */
    display: z.string().optional(),
    xauthority: z.string().optional(),
  }),
  z.object({ type: z.literal('handoff-end'), ending: z.enum(['passed', 'failed', 'timed-out']) }),
  z.object({ type: z.literal('result'), result: resultSchema }),
]);
export type AttemptEvent = z.infer<typeof eventSchema>;

/** Synchronous, so that the event is on disk before the act that it announces. */
export function appendEvent(file: string, event: AttemptEvent): void {
  appendFileSync(file, `${JSON.stringify(event)}\n`, { mode: 0o600 });
}
