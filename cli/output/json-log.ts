import { pino, type Level } from 'pino';
import type { Notice } from '../../scheduler/notice.js';
import { deliverySentence } from './lines.js';

const DELIVERY_LEVEL = { delivered: 'info', pending: 'warn', refused: 'error', expired: 'error' } as const;

/** One pino line a notice, on stdout. `type` says which kind it is. */
export function jsonLog() {
  // Through process.stdout, whose errors are ignored, so that a closed pipe or a full disk does not end the watch.
  const log = pino({ base: undefined, timestamp: pino.stdTimeFunctions.isoTime }, process.stdout);
  return {
    tell(notice: Notice) {
      const [level, message, fields] = entryOf(notice);
      log[level]({ type: notice.type, ...fields }, message);
    },
  };
}

function entryOf(notice: Notice): [Level, string, object?] {
  switch (notice.type) {
    case 'attempt': {
      const { number, attempt, nextAt } = notice;
      const level = attempt.verdict === 'error' ? 'error' : 'info';
      return [level, `Attempt ${number}: ${attempt.verdict}`, { number, ...attempt, nextAt }];
    }
    case 'alert':
      return ['info', notice.alert.text, { alert: notice.alert }];
    case 'delivery': {
      const { alert, channel, status, tries } = notice.delivery;
      return [DELIVERY_LEVEL[status], deliverySentence(notice.delivery), { id: alert.id, channel, status, tries }];
    }
    case 'info':
      return ['info', notice.text];
    case 'warning':
      return ['warn', notice.text];
  }
}
