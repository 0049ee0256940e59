import { pino, type Level } from 'pino';
import type { LogEntry, Logger } from '../../scheduler/store/logger.js';
import { deliverySentence } from './lines.js';
import type { TextWriter } from './stdout.js';

const DELIVERY_LEVEL = {
  delivered: 'info',
  unconfirmed: 'info',
  partial: 'error',
  pending: 'warn',
  refused: 'error',
  expired: 'error',
} as const;

/** One pino line an entry. `type` says which kind it is, and `name` which login of a folder it is about. */
export function jsonLog(sink: TextWriter): Logger {
  const logger = pino({ base: undefined, timestamp: pino.stdTimeFunctions.isoTime }, sink);
  return (entry) => {
    const [level, message, fields] = entryOf(entry);
    logger[level]({ type: entry.type, name: entry.watch, ...fields }, message);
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
