import { MINUTE } from '../../common/duration.js';
import type { Settings } from '../../common/settings/schema.js';
import type { Notice } from '../../scheduler/notice.js';
import type { WatchControl } from '../../scheduler/snapshot.js';
import { textWithoutLink } from './lines.js';

/** Where a watch's notices go. */
export interface Output {
  tell: (notice: Notice) => void;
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
  return ALERT_URL.length === 0 ? output : { ...output, tell: (notice) => output.tell(withoutLink(notice)) };
}

function withoutLink(notice: Notice): Notice {
  if (notice.type !== 'alert') return notice;
  return { ...notice, alert: { ...notice.alert, text: textWithoutLink(notice.alert), link: undefined } };
}
