import * as z from 'zod';
import type { HttpReply } from '../common/http.js';

const maybe = <Type extends z.ZodType>(type: Type) => type.optional().catch(undefined);
const seconds = maybe(z.number().nonnegative());

const detailsSchema = z.object({
  ok: maybe(z.boolean()),
  description: maybe(z.string()),
  message: maybe(z.string()),
  error: maybe(z.string()),
  retry_after: seconds,
  parameters: maybe(z.object({ retry_after: seconds, migrate_to_chat_id: maybe(z.number()) })),
});

/** What receivers say in the JSON of a reply. Empty when the reply is anything else. */
export function replyDetails({ text }: HttpReply): z.infer<typeof detailsSchema> {
  try {
    return detailsSchema.parse(JSON.parse(text));
  } catch {
    return {};
  }
}
