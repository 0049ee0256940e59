import { SECOND } from '../../common/duration.js';
import { plainLine } from '../../common/plain-text.js';
import type { LogEntry } from '../../scheduler/store/logger.js';
import type { WatchControl } from '../../scheduler/control.js';
import { paint } from './format.js';
import { activityLine, attemptLine, deliverySentence, hintLine } from './lines.js';

const CLEAR_LINE = '\r\x1b[2K';
// A line that wraps cannot be cleared, and a step's name may be wider than its length says.
const NO_WRAP = '\x1b[?7l';
const WRAP = '\x1b[?7h';

/** Lines that stay, and under them one that keeps changing. */
export function terminal({ seconds }: { seconds: boolean }) {
  let watch: WatchControl | undefined;
  let timer: NodeJS.Timeout | undefined;
  const clear = () => watch && process.stdout.write(CLEAR_LINE);
  const draw = () =>
    watch && process.stdout.write(CLEAR_LINE + NO_WRAP + paint('dim', activityLine(watch.status())) + WRAP);
  return {
    log(entry: LogEntry) {
      clear();
      console.log(linesOf(entry, seconds).join('\n'));
      draw();
    },
    follow(followed: WatchControl) {
      if (process.env.TERM === 'dumb') return;
      watch = followed;
      watch.subscribe(draw);
      timer = setInterval(draw, SECOND).unref();
    },
    close() {
      clearInterval(timer);
      clear();
      watch = undefined;
    },
  };
}

function linesOf(entry: LogEntry, seconds: boolean): string[] {
  switch (entry.type) {
    case 'attempt':
      return [attemptLine(entry.attempt, entry.number, { seconds }), ...entry.attempt.hints.map(hintLine)];
    case 'alert':
      return [paint('bold', entry.alert.text)];
    case 'delivery': {
      const sentence = plainLine(deliverySentence(entry.delivery), Infinity);
      return [entry.delivery.status === 'delivered' ? sentence : paint('yellow', sentence)];
    }
    case 'info':
      return [plainLine(entry.text, Infinity)];
    case 'warning':
      return [paint('yellow', plainLine(entry.text, Infinity))];
  }
}
