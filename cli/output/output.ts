import { MINUTE } from '../../common/duration.js';
import type { Settings } from '../../common/settings/schema.js';
import type { LogEntry } from '../../scheduler/store/logger.js';
import type { WatchControl } from '../../scheduler/control.js';
import { textWithoutLink } from './lines.js';

/** Where a watch's entries go. */
export interface Output {
  log: (entry: LogEntry) => void;
  /** Shows the running step and the countdown, where that can be done. */
  follow?(watch: WatchControl): void;
  close?(): void;
}

/** Readable lines on a terminal, and JSON lines anywhere else. */
export async function openOutput({ WATCH_EVERY, ALERT_URL }: Settings): Promise<Output> {
  const output: Output = process.stdout.isTTY
    ? (await import('./terminal.js')).terminal({ seconds: WATCH_EVERY < MINUTE })
    : (await import('./json-log.js')).jsonLog();
  // A hand-off's link opens the browser to whoever has it, so it is shown only where no channel carries it.
  return ALERT_URL.length === 0 ? output : { ...output, log: (entry) => output.log(withoutLink(entry)) };
}

function withoutLink(entry: LogEntry): LogEntry {
  if (entry.type !== 'alert') return entry;
  return { ...entry, alert: { ...entry.alert, text: textWithoutLink(entry.alert), link: undefined } };
}
