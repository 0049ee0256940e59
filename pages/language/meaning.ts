import { HOUR, MINUTE, SECOND } from '../../common/duration.js';
import { APOLOGY, BACKEND_ERROR, MISHAP, OUT_OF_SERVICE, WAITING_ROOM } from './lists/outage.js';
import { HUMAN_CHECK, LOCKED, LOGIN_FAILED, ONLY_POSSIBLY, THROTTLED, WRONG_DETAILS } from './lists/refusal.js';
import { words } from './words.js';

/** In order of rank: among several lines, the first kind that one of them has decides. */
export const MESSAGE_KINDS = [
  'locked',
  'throttled',
  'backend-error',
  'maintenance',
  'waiting-room',
  'wrong-credentials',
  'human-check',
  'site-fault',
  'code',
  'action-needed',
  'mishap',
  'login-failed',
  'apology',
] as const;
export type MessageKind = (typeof MESSAGE_KINDS)[number];

const MEANINGS = {
  locked: 'locked',
  throttled: 'throttled',
  'backend-error': 'outage',
  maintenance: 'outage',
  'waiting-room': 'outage',
  'wrong-credentials': 'wrong-credentials',
  'human-check': 'human-check',
  'site-fault': 'outage',
  code: 'code',
  'action-needed': 'action-needed',
  mishap: 'outage',
  'login-failed': 'wrong-credentials',
  apology: 'neutral',
} as const satisfies Record<MessageKind, string>;
export type Meaning = (typeof MEANINGS)[MessageKind];

const FITS: Record<MessageKind, (text: string) => boolean> = {
  locked: (text) =>
    !/maintenance/i.test(text) &&
    text
      .split(/(?<=[.!。！])\s*/)
      .some((each) => LOCKED.test(each) && !ONLY_POSSIBLY.test(each) && !BACKEND_ERROR.test(each)),
  throttled: (text) =>
    THROTTLED.test(text) &&
    !WRONG_DETAILS.test(text) &&
    !/maintenance|\b(will|may|can) (\w+ ){0,4}(lock|block)/i.test(text),
  'backend-error': (text) => BACKEND_ERROR.test(text),
  maintenance: (text) => OUT_OF_SERVICE.test(text),
  'waiting-room': (text) => WAITING_ROOM.test(text),
  'wrong-credentials': (text) => WRONG_DETAILS.test(text) && !HUMAN_CHECK.test(text),
  'human-check': (text) => HUMAN_CHECK.test(text),
  'site-fault': (text) => MISHAP.test(text) && /later|soon|shortly/i.test(text),
  code: (text) => words.oneTimeCode.in(text),
  'action-needed': (text) => words.demand.in(text),
  mishap: (text) => MISHAP.test(text),
  'login-failed': (text) => LOGIN_FAILED.test(text),
  apology: (text) => APOLOGY.test(text),
};

export function readMessage(text: string): { kind: MessageKind; waitMs?: number } | undefined {
  const kind = MESSAGE_KINDS.find((each) => FITS[each](text));
  const waitMs = askedWait(text);
  return kind && (waitMs === undefined ? { kind } : { kind, waitMs });
}

export function meaningOf(text: string): Meaning {
  const message = readMessage(text);
  return message ? MEANINGS[message.kind] : 'neutral';
}

function askedWait(text: string): number | undefined {
  const match =
    /(\d+) ?(?:(se[ckg]|san|сек|秒|초)|(min|dak|мин|分|분)|(h|stund|or[ae]|uur|godz|час|saat|時間|시간|小时))/i.exec(
      text,
    );
  return match ? Number(match[1]) * (match[2] ? SECOND : match[3] ? MINUTE : HOUR) : undefined;
}
