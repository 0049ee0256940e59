import { SECOND } from '../../common/duration.js';
import { plainLine } from '../../common/plain-text.js';
import type { Notice } from '../../scheduler/notice.js';
import type { WatchControl } from '../../scheduler/snapshot.js';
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
    watch && process.stdout.write(CLEAR_LINE + NO_WRAP + paint('dim', activityLine(watch.snapshot())) + WRAP);
  return {
    tell(notice: Notice) {
      clear();
      console.log(linesOf(notice, seconds).join('\n'));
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

function linesOf(notice: Notice, seconds: boolean): string[] {
  switch (notice.type) {
    case 'attempt':
      return [attemptLine(notice.attempt, notice.number, { seconds }), ...notice.attempt.hints.map(hintLine)];
    case 'alert':
      return [paint('bold', notice.alert.text)];
    case 'delivery': {
      const sentence = plainLine(deliverySentence(notice.delivery), Infinity);
      return [notice.delivery.status === 'delivered' ? sentence : paint('yellow', sentence)];
    }
    case 'info':
      return [plainLine(notice.text, Infinity)];
    case 'warning':
      return [paint('yellow', plainLine(notice.text, Infinity))];
  }
}
