import { pino } from 'pino';
import { deliverySentence } from './delivery.js';
import type { Output } from './output.js';

/** One pino line a notice, on stdout. `type` says which kind it is. */
export function jsonLog(): Output {
  // Through process.stdout, whose errors are ignored: pino's own stream throws on a full disk.
  const log = pino({ base: undefined, timestamp: pino.stdTimeFunctions.isoTime }, process.stdout);
  return {
    tell(notice) {
      const { type } = notice;
      switch (type) {
        case 'attempt': {
          const { number, attempt, nextAt } = notice;
          const level = attempt.verdict === 'error' ? 'error' : 'info';
          return log[level]({ type, number, ...attempt, nextAt }, `Attempt ${number}: ${attempt.verdict}`);
        }
        case 'alert':
          return log.info({ type, alert: notice.alert }, notice.alert.text);
        case 'delivery': {
          const { alert, channel, status, tries } = notice.delivery;
          const level = ({ delivered: 'info', pending: 'warn', refused: 'error', expired: 'error' } as const)[status];
          return log[level]({ type, id: alert.id, channel, status, tries }, deliverySentence(notice.delivery));
        }
        case 'info':
          return log.info({ type }, notice.text);
        case 'warning':
          return log.warn({ type }, notice.text);
      }
    },
  };
}
