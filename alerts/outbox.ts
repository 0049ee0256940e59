import { z } from 'zod';
import { alertSchema } from './alert.js';

/** One alert on its way to one channel. */
export const deliverySchema = z.object({
  alert: alertSchema,
  /** Stands for the channel's URL, which is a secret. */
  channelKey: z.string(),
  /** For people: "ntfy", "Slack". */
  channel: z.string(),
  status: z.enum(['pending', 'delivered', 'refused', 'expired']),
  tries: z.number(),
  nextTryAt: z.iso.datetime().nullable(),
  /** Why the last try failed. */
  problem: z.string().nullable(),
});
export type Delivery = z.infer<typeof deliverySchema>;

export const outboxSchema = z.array(deliverySchema);
export type Outbox = z.infer<typeof outboxSchema>;
