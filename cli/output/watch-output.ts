import { stripVTControlCharacters } from 'node:util';
import { SECOND } from '../../common/duration.js';
import { plainLine } from '../../common/plain-text.js';
import type { WatchSet } from '../../scheduler/control.js';
import type { LogEntry, Logger } from '../../scheduler/store/logger.js';
import { paint } from './format.js';
import { activityLine, entryLines, overallActivityLine } from './lines.js';
import { appendLog } from './log-file.js';
import { openStdout, type TextWriter } from './stdout.js';

const CLEAR_LINE = '\r\x1b[2K';
// A line that wraps cannot be cleared, and a step's name may be wider than its length says.
const NO_WRAP = '\x1b[?7l';
const WRAP = '\x1b[?7h';

/** Where a watch's log goes. An entry that has `watch` is shown with that name. */
export interface Output {
  log: Logger;
  /** Shows the running step and the countdown, where that can be done. */
  follow?(watches: WatchSet): void;
  close?(): void;
}

/** Readable lines on a terminal, and JSON lines anywhere else. */
export async function stdoutOutput(options: { withSeconds: boolean }): Promise<Output> {
  const sink = openStdout();
  return process.stdout.isTTY ? terminal(sink, options) : { log: (await import('./json-log.js')).jsonLog(sink) };
}

/** Readable lines in a bounded file. `onLines` gets them too. */
export function fileOutput(file: string, onLines: (lines: string[]) => void): Output {
  return {
    log(entry) {
      const lines = namedLines(entry, { withSeconds: false }).map(stripVTControlCharacters);
      appendLog(file, lines);
      onLines(lines);
    },
  };
}

/** Lines that stay, and under them one that keeps changing. */
function terminal(sink: TextWriter, options: { withSeconds: boolean }): Output {
  let watches: WatchSet | undefined;
  let timer: NodeJS.Timeout | undefined;
  const clear = () => (watches ? CLEAR_LINE : '');
  const lastLine = () => (watches ? NO_WRAP + paint('dim', activityOf(watches)) + WRAP : '');
  const redraw = () => {
    if (watches && !sink.isBehind) sink.write(clear() + lastLine());
  };
  return {
    log: (entry) => sink.write(`${clear()}${namedLines(entry, options).join('\n')}\n${lastLine()}`),
    follow(followed) {
      if (process.env.TERM === 'dumb') return;
      watches = followed;
      watches.subscribe(redraw);
      timer = setInterval(redraw, SECOND).unref();
    },
    close() {
      clearInterval(timer);
      sink.write(clear());
      watches = undefined;
    },
  };
}

function activityOf(watches: WatchSet): string {
  const statuses = watches.list().map((watch) => watch.status());
  return statuses[0] && statuses.length === 1 ? activityLine(statuses[0]) : overallActivityLine(statuses);
}

function namedLines(entry: LogEntry, options: { withSeconds: boolean }): string[] {
  const name = entry.watch === undefined ? '' : `${plainLine(entry.watch)}: `;
  return entryLines(entry, options).map((line) => name + line);
}
