import type { Reply, Seen } from '../support/server.js';

interface StandIn {
  path: string;
  /** The message in a request. */
  read(request: Seen): string;
  /** Refuses what the service's documentation says that it refuses or mangles. */
  answer(request: Seen): Reply;
}

const json = ({ body }: Seen) => JSON.parse(body);
const isJson = ({ headers }: Seen) => headers['content-type'] === 'application/json';
const within = (text: unknown, limit: number) => typeof text === 'string' && text.length > 0 && text.length <= limit;

export const STAND_INS = {
  webhook: {
    path: '/hook',
    read: (request) => json(request).text,
    answer: (request) => ({ status: isJson(request) && Buffer.byteLength(request.body) < 20_000 ? 204 : 413 }),
  },
  slack: {
    path: '/services/T/B/token',
    read: (request) => json(request).text,
    answer: (request) =>
      isJson(request) && within(json(request).text, 4000) ? { html: 'ok' } : { status: 400, html: 'invalid_payload' },
  },
  discord: {
    path: '/api/webhooks/1/token?thread_id=7',
    read: (request) => json(request).content,
    answer(request) {
      const valid = isJson(request) && request.headers['user-agent'] && within(json(request).content, 2000);
      if (!valid) return { status: 400, json: { message: 'Invalid Form Body' } };
      return request.query.get('wait') === 'true' ? { json: { id: '1' } } : { status: 204 };
    },
  },
  ntfy: {
    path: '/topic',
    read: ({ body }) => body,
    answer: ({ body }) =>
      Buffer.byteLength(body) < 4096
        ? { json: { id: '1' } }
        : { status: 400, json: { error: 'attachments not allowed' } },
  },
  telegram: {
    path: '/bot1:token/sendMessage?chat_id=42',
    read: (request) => json(request).text,
    answer: (request) =>
      isJson(request) && json(request).chat_id === '42' && within(json(request).text, 4096)
        ? { json: { ok: true } }
        : { status: 400, json: { ok: false, description: 'Bad Request' } },
  },
  teams: {
    path: '/workflows/1/triggers/manual/paths/invoke?sig=token',
    read: (request) => json(request).attachments[0].content.body[0].inlines[0].text,
    answer(request) {
      const isCard = json(request).attachments[0].contentType === 'application/vnd.microsoft.card.adaptive';
      return { status: isJson(request) && isCard && Buffer.byteLength(request.body) <= 28_000 ? 202 : 400 };
    },
  },
  apprise: {
    path: '/notify/key',
    read: (request) => json(request).body,
    answer: (request) => ({ status: isJson(request) && within(json(request).body, 1_000_000) ? 200 : 400 }),
  },
} satisfies Record<string, StandIn>;
