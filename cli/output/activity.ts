import { formatDuration, SECOND } from '../../common/duration.js';
import { plainLine } from '../../common/plain-text.js';
import type { Snapshot } from '../../scheduler/snapshot.js';
import { moment } from './format.js';

/** What a running watch is doing now, in one line. */
export function activity(snapshot: Snapshot, now = Date.now()): string {
  const { running, finished, undelivered, paused, nextAt } = snapshot;
  if (running) {
    const step = running.steps.findLast(({ durationMs }) => durationMs === undefined) ?? running.steps.at(-1);
    const doing = running.handoff ? 'waiting for you to pass the human check' : plainLine(step?.name ?? 'starting');
    return `Attempt #${running.number}: ${doing} (${formatDuration(now - Date.parse(running.startedAt))})`;
  }
  if (finished) return undelivered > 0 ? 'Delivering the alert' : 'Finished';
  if (paused) return 'Paused; resume it on the status page';
  const wait = nextAt ? Date.parse(nextAt) - now : 0;
  return nextAt && wait >= SECOND / 2
    ? `Next attempt in ${formatDuration(wait)}, at ${moment(nextAt)}`
    : 'Next attempt now';
}
