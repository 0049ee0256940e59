import { formatDuration } from '../../common/duration.js';
import { plainLine } from '../../common/plain-text.js';
import { describeSettings } from '../../common/settings/describe.js';
import type { GeneralSettings } from '../../common/settings/schema.js';
import { VERDICTS } from '../../common/verdict.js';
import type { VisionTally, VisionUsage } from '../../common/vision-usage.js';
import type { WatchStatus } from '../../scheduler/policy/status.js';
import type { State } from '../../scheduler/policy/state.js';
import { localTime, paint, VERDICT_STYLE } from './format.js';
import { activityLine, attemptLine, deliverySentence, hintLine, textWithoutLink } from './lines.js';

const BARS = '▁▂▃▄▅▆▇█';
const SHOWN = { bars: 60, attempts: 10, deliveries: 5 };

export interface StatusView {
  state: State;
  snapshot: WatchStatus;
  /** Whether a process holds the folder. */
  running: boolean;
  statusUrl: string | undefined;
  vision: VisionUsage;
  settings: GeneralSettings;
}

/** The status page, as lines of text. */
export function statusReport(view: StatusView): string[] {
  const { state, snapshot, statusUrl } = view;
  const last = snapshot.history.at(-1);
  const totals = VERDICTS.filter((verdict) => snapshot.totals[verdict] > 0).map((v) => `${snapshot.totals[v]} ${v}`);
  const rows: [string, string[]][] = [
    ['Watch', [watchLine(view)]],
    ['Page', statusUrl ? [statusUrl] : []],
    ['Attempts', last ? [`${snapshot.attempts} (${totals.join(', ')})`, timeline(snapshot)] : []],
    ['Rejected', rejectionLines(view)],
    ['Alerts', snapshot.outbox.slice(-SHOWN.deliveries).flatMap(deliveryLines)],
    ['Vision', visionLines(view)],
    ['Settings', settingLines(view)],
    ['Report', last?.reportDir ? ['open the latest with "loginwatch report"'] : []],
  ];
  return [
    headline(view),
    ...(last ? [plainLine(state.ended?.text ?? last.message, Infinity)] : []),
    '',
    ...rows.flatMap(([name, lines]) => lines.map((line, index) => paint('dim', (index ? '' : name).padEnd(10)) + line)),
    ...(last ? [''] : []),
    ...snapshot.history.slice(-SHOWN.attempts).map((attempt) => attemptLine(attempt, attempt.number)),
    ...(last?.hints.map(hintLine) ?? []),
  ];
}

function headline({ state, snapshot: { verdict, downSince } }: StatusView): string {
  const word = verdict ? paint(['bold', VERDICT_STYLE[verdict]], verdict) : 'no attempt has finished yet';
  const since =
    downSince && `not working since ${localTime(downSince)}, ${formatDuration(Date.now() - Date.parse(downSince))}`;
  return `${plainLine(state.target.page)}: ${word}${since ? ` (${since})` : ''}`;
}

function watchLine({ snapshot, running }: StatusView): string {
  if (running) return `Running. ${activityLine(snapshot)}.`;
  if (snapshot.undelivered > 0) return 'Not running, with an alert still to deliver. "loginwatch watch" sends it.';
  if (snapshot.finished) return 'Finished.';
  const due = snapshot.nextAt ? ` The next attempt is due at ${localTime(snapshot.nextAt)}.` : '';
  return `Not running; "loginwatch watch" or "loginwatch tick" carries on.${due}`;
}

/** One bar an attempt: its colour is the verdict, and its height the duration. */
function timeline({ history }: WatchStatus): string {
  const shown = history.slice(-SHOWN.bars);
  const longest = Math.max(1, ...shown.map(({ durationMs }) => durationMs));
  const bar = (durationMs: number) => BARS.charAt(Math.round((durationMs / longest) * (BARS.length - 1)));
  return shown.map(({ verdict, durationMs }) => paint(VERDICT_STYLE[verdict], bar(durationMs))).join('');
}

function rejectionLines({ snapshot: { rejections, passwordTrusted }, settings }: StatusView): string[] {
  if (rejections === 0) return [];
  return [
    passwordTrusted ? `${rejections}; now retried like down` : `${rejections} of ${settings.WATCH_MAX_REJECTIONS}`,
  ];
}

function deliveryLines(delivery: WatchStatus['outbox'][number]): string[] {
  const { alert } = delivery;
  const sentence = plainLine(`${localTime(alert.at)} ${alert.event}: ${deliverySentence(delivery)}`);
  return delivery.status === 'delivered' ? [sentence] : [paint('yellow', sentence), plainLine(textWithoutLink(alert))];
}

function visionLines({ vision, settings }: StatusView): string[] {
  if (!settings.VISION && vision.total.calls === 0) return [];
  const tokens = ({ inputTokens, outputTokens }: VisionTally) => `${inputTokens} tokens in, ${outputTokens} out`;
  return [
    `today ${vision.calls} of ${settings.VISION_DAILY_CALLS} calls (${tokens(vision)})`,
    `in all ${vision.total.calls} calls (${tokens(vision.total)})`,
  ];
}

/** Only those that the user set. WATCH_DIR and HANDOFF_WAIT are among the variables whether they did or not. */
function settingLines({ settings }: StatusView): string[] {
  return describeSettings(settings)
    .filter(({ name }) => name in settings.variables && name !== 'WATCH_DIR' && name !== 'HANDOFF_WAIT')
    .map(({ name, value }) => plainLine(`${name}=${value}`));
}
