import { unescape } from 'node:querystring';
import { SECOND } from '../common/duration.js';
import { HttpError, isSuccess, parseRetryAfter, request, type HttpReply } from '../common/http.js';
import { plainLine } from '../common/plain-text.js';
import { Secrets } from '../common/secrets.js';
import type { GeneralSettings } from '../common/settings/schema.js';
import { secretValues } from '../common/settings/secret-values.js';
import type { Alert } from './alert.js';
import type { Line } from './channel.js';
import type { Destination } from './destinations.js';
import { replyDetails } from './reply-details.js';

const ASKS_FOR_PATIENCE = [408, 425, 429];

/** The end of one try. `doubtful` is a refusal that may yet pass, such as a 404 during a deployment. */
export type Answer =
  { outcome: 'delivered' } | { outcome: 'failed' | 'doubtful' | 'refused'; problem: string; retryAfterMs?: number };

/** Tries once, and never rejects. */
export async function sendAlert(
  alert: Alert,
  { channel, address }: Destination,
  settings: GeneralSettings,
  signal?: AbortSignal,
): Promise<Answer> {
  const url = new URL(address);
  const post: Line['post'] = (body, headers) =>
    request(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
      env: settings.variables,
      signal,
    });

  let reply: HttpReply;
  try {
    reply = await channel.send(alert, { url, post, signingSecret: settings.ALERT_SIGNING_SECRET });
  } catch (error) {
    return {
      outcome: 'failed',
      problem: error instanceof HttpError ? error.message : 'the alert could not be written',
    };
  }
  if (isSuccess(reply) && channel.confirms?.(reply) !== false) return { outcome: 'delivered' };

  const { status } = reply;
  const problem = `status ${status}${explain(reply, url, settings)}`;
  const retryAfterMs = askedWait(reply);
  const temporary =
    retryAfterMs !== undefined || status >= 500 || isRedirect(reply) || ASKS_FOR_PATIENCE.includes(status);
  if (temporary) return { outcome: 'failed', problem, retryAfterMs };
  return { outcome: channel.permanent.includes(status) ? 'refused' : 'doubtful', problem };
}

function isRedirect({ status }: HttpReply): boolean {
  return status >= 300 && status < 400;
}

function askedWait(reply: HttpReply): number | undefined {
  const details = replyDetails(reply);
  const seconds = details.retry_after ?? details.parameters?.retry_after;
  const waits = [parseRetryAfter(reply.headers['retry-after']), seconds && Math.ceil(seconds * SECOND)];
  const asked = waits.filter((wait) => wait !== undefined);
  return asked.length > 0 ? Math.max(...asked) : undefined;
}

function explain(reply: HttpReply, url: URL, settings: GeneralSettings): string {
  if (isRedirect(reply)) return ', a redirect, which is not followed; put the final address in ALERT_URL';
  const { description, message, error } = replyDetails(reply);
  const words = description ?? message ?? error ?? (/^\w{1,40}$/.test(reply.text) ? reply.text : '');
  if (!words) return isSuccess(reply) ? ', but nothing was sent on' : '';
  // Servers like to quote the address, and parts of it may be too short for the scrubber to know.
  const parts = [url.host, url.password, ...url.pathname.split('/'), ...url.searchParams.values()].map(unescape);
  const quoted = unescape(words).toLowerCase();
  if (parts.some((part) => part.length > 2 && quoted.includes(part.toLowerCase()))) return '';
  return `, "${plainLine(new Secrets(secretValues(settings)).scrub(words), 120)}"`;
}
