import { PNG } from 'pngjs';
import * as z from 'zod';
import { startServer, type Reply, type Seen } from '../support/server.js';

export const API_KEY = 'sk-ant-stand-in-0123456789';
const TOKENS = { input_tokens: 1400, output_tokens: 60 };

/** A request that passed the checks, with its images as the model would get them. */
export interface Call {
  prompt: string;
  images: PNG[];
  image: PNG;
}
export type MessagesApi = Awaited<ReturnType<typeof startMessagesApi>>;

const closed = z.strictObject;
const imageBlock = closed({
  type: z.literal('image'),
  source: closed({ type: z.literal('base64'), media_type: z.literal('image/png'), data: z.base64().max(10e6) }),
  transformations: closed({ oversized_image: z.enum(['downsize', 'error']) }).optional(),
});
const textBlock = closed({ type: z.literal('text'), text: z.string().min(1) });
// Closed, so that temperature, top_p, a forced tool, a thinking budget and a prefill are all refused.
const requestSchema = closed({
  model: z.string(),
  max_tokens: z.int().positive(),
  system: z.string().optional(),
  messages: z.tuple([closed({ role: z.literal('user'), content: z.array(z.union([imageBlock, textBlock])) })]),
  output_config: closed({
    effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']).optional(),
    format: closed({ type: z.literal('json_schema'), schema: z.looseObject({ type: z.literal('object') }) }),
  }),
});
const MODELS: Record<string, { limit: { side: number; tiles: number }; effort: boolean }> = {
  'claude-sonnet-5-6': { limit: { side: 2576, tiles: 4784 }, effort: true },
  'claude-haiku-4-5': { limit: { side: 1568, tiles: 1568 }, effort: false },
};
const UNSUPPORTED_KEYWORDS = ['minimum', 'maximum', 'minLength', 'maxLength', 'pattern', 'maxItems'];

/** A loopback stand-in of the Messages API. `answer` plays the model; `fault` takes the place of its whole reply. */
export async function startMessagesApi() {
  const server = await startServer({
    'POST /v1/messages': respond,
    '*': apiError(404, 'not_found_error', 'Not found'),
  });
  const api = {
    ...server,
    env: { VISION: 'true', ANTHROPIC_API_KEY: API_KEY, ANTHROPIC_BASE_URL: server.url },
    calls: [] as Call[],
    /** Set for a key that is not scoped to one workspace. */
    workspace: undefined as string | undefined,
    answer: (() => ({})) as (call: Call) => unknown,
    fault: undefined as Reply | 'hang' | undefined,
  };

  async function respond({ headers, body }: Seen) {
    if (headers.authorization !== `Bearer ${API_KEY}`) return apiError(401, 'authentication_error', 'invalid API key');
    if (headers['anthropic-version'] !== '2026-10-21') return invalid('anthropic-version: not supported');
    if (headers['anthropic-workspace-id'] !== api.workspace) return invalid('anthropic-workspace-id is required');
    const { data, error } = requestSchema.safeParse(JSON.parse(body));
    if (error) return invalid(z.prettifyError(error));
    const model = MODELS[data.model];
    if (!model) return apiError(404, 'not_found_error', `model: ${data.model}`);
    const { effort, format } = data.output_config;
    if (effort && !model.effort) return invalid('This model does not support effort');
    if (isUnsupported(format.schema)) return invalid('output_config.format.schema: not supported');

    const { content } = data.messages[0];
    const images = content.flatMap((block) =>
      block.type === 'image' ? PNG.sync.read(Buffer.from(block.source.data, 'base64')) : [],
    );
    // Refused even when the real API would shrink it, since the coordinates would then be wrong.
    const isOversized = ({ width, height }: PNG) =>
      Math.max(width, height) > model.limit.side || Math.ceil(width / 28) * Math.ceil(height / 28) > model.limit.tiles;
    if (images.some(isOversized)) return invalid('image: too large');

    const prompt = content.map((block) => (block.type === 'text' ? block.text : '')).join('');
    const call = { prompt, images, image: images.at(-1)! };
    api.calls.push(call);
    if (api.fault) return api.fault === 'hang' ? undefined : api.fault;
    return message(JSON.stringify(await api.answer(call)));
  }
  return api;
}

export function message(text: string, stop_reason = 'end_turn'): Reply {
  const content = [
    { type: 'thinking', thinking: '', signature: 'x' },
    { type: 'text', text },
  ];
  return { json: { id: 'msg_1', type: 'message', role: 'assistant', content, stop_reason, usage: TOKENS } };
}

export function apiError(status: number, type: string, message: string): Reply {
  return { status, headers: { 'retry-after': '3600' }, json: { type: 'error', error: { type, message } } };
}

function invalid(message: string): Reply {
  return apiError(400, 'invalid_request_error', message);
}

function isUnsupported(schema: unknown): boolean {
  if (typeof schema !== 'object' || schema === null) return false;
  const node = schema as Record<string, unknown>;
  const isOpen = node.type === 'object' && node.additionalProperties !== false;
  return isOpen || UNSUPPORTED_KEYWORDS.some((name) => name in node) || Object.values(node).some(isUnsupported);
}
