import type { Delivery } from '../../alerts/outbox.js';
import type { Attempt } from '../../common/attempt.js';
import { formatDuration, SECOND } from '../../common/duration.js';
import { plainLine } from '../../common/plain-text.js';
import type { WatchStatus } from '../../scheduler/policy/status.js';
import { localTime, paint, VERDICT_STYLE } from './format.js';

const MESSAGE_COLUMN = 48;

/** As in `14:05  #1  down   502 from POST /session   2.9 s`. The attempt's hints are not part of it. */
export function attemptLine(attempt: Attempt, number?: number, { seconds = false } = {}): string {
  return [
    paint('dim', localTime(attempt.startedAt, seconds)),
    ...(number === undefined ? [] : [`#${number}`]),
    paint(['bold', VERDICT_STYLE[attempt.verdict]], attempt.verdict.padEnd(5)),
    plainLine(attempt.message, 500).padEnd(MESSAGE_COLUMN),
    paint('dim', `${(attempt.durationMs / SECOND).toFixed(1)} s`),
  ].join('  ');
}

export function hintLine(hint: string): string {
  return `  ${paint('yellow', 'hint')}  ${plainLine(hint, 1000)}`;
}

/** What a running watch is doing now, in one line. */
export function activityLine(snapshot: WatchStatus, now = Date.now()): string {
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
    ? `Next attempt in ${formatDuration(wait)}, at ${localTime(nextAt)}`
    : 'Next attempt now';
}

export function deliverySentence({ status, channel, problem, nextTryAt }: Delivery): string {
  const why = problem ? ` (${problem})` : '';
  switch (status) {
    case 'delivered':
      return `Alert delivered to ${channel}.`;
    case 'unconfirmed':
      return `Alert handed to the ${channel}, which cannot confirm that it was shown.`;
    case 'partial':
      return `Alert to ${channel} was only partial${why}: some of its targets may not have it. Check them, then run "loginwatch alert-test".`;
    case 'pending': {
      const wait = nextTryAt ? Date.parse(nextTryAt) - Date.now() : 0;
      return `Alert not yet delivered to ${channel}${why}.${wait > 0 ? ` Next try in ${formatDuration(wait)}.` : ''}`;
    }
    case 'refused':
      return `Alert refused by ${channel}${why}. Check ALERT_URL, then run "loginwatch alert-test".`;
    case 'expired':
      return `Alert to ${channel} given up${why}. Check ALERT_URL, then run "loginwatch alert-test".`;
  }
}

export function textWithoutLink({ text, link }: Delivery['alert']): string {
  return link ? text.replaceAll(link, '(link in the alert)') : text;
}
