import { pino, type Level } from 'pino';
import type { LogEntry } from '../../scheduler/store/logger.js';
import { deliverySentence } from './lines.js';

const DELIVERY_LEVEL = {
  delivered: 'info',
  unconfirmed: 'info',
  partial: 'error',
  pending: 'warn',
  refused: 'error',
  expired: 'error',
} as const;

/** One pino line an entry, on stdout. `type` says which kind it is. */
export function jsonLog() {
  // Through process.stdout, whose errors are ignored, so that a closed pipe or a full disk does not end the watch.
  const logger = pino({ base: undefined, timestamp: pino.stdTimeFunctions.isoTime }, process.stdout);
  return {
    log(entry: LogEntry) {
      const [level, message, fields] = entryOf(entry);
      logger[level]({ type: entry.type, ...fields }, message);
    },
  };
}

function entryOf(entry: LogEntry): [Level, string, object?] {
  switch (entry.type) {
    case 'attempt': {
      const { number, attempt, nextAt } = entry;
      const level = attempt.verdict === 'error' ? 'error' : 'info';
      return [level, `Attempt ${number}: ${attempt.verdict}`, { number, ...attempt, nextAt }];
    }
    case 'alert':
      return ['info', entry.alert.text, { alert: entry.alert }];
    case 'delivery': {
      const { alert, channel, status, tries } = entry.delivery;
      return [DELIVERY_LEVEL[status], deliverySentence(entry.delivery), { id: alert.id, channel, status, tries }];
    }
    case 'info':
      return ['info', entry.text];
    case 'warning':
      return ['warn', entry.text];
  }
}
