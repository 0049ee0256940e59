import { describeSettings } from '../common/settings/describe.js';
import type { GeneralSettings } from '../common/settings/schema.js';
import { readVisionUsage } from '../common/vision-usage.js';
import type { WatchStatus } from '../scheduler/policy/status.js';
import { reportLinks } from './reports.js';

const ATTEMPTS_SHOWN = 60;
const DELIVERIES_SHOWN = 20;

export type View = ReturnType<typeof viewOf>;

/** All that the page shows. Fields are picked one by one, so that no path, key or hand-off link comes along. */
export function viewOf(snapshot: WatchStatus, settings: GeneralSettings, liveView: boolean) {
  const { site, finished, paused, verdict, attempts, downSince, nextAt, undelivered, running } = snapshot;
  return {
    /** For a viewer whose clock is wrong. */
    now: Date.now(),
    site,
    finished,
    paused,
    verdict,
    attempts,
    downSince,
    nextAt,
    undelivered,
    canTrustPassword: !snapshot.passwordTrusted && snapshot.rejections > 0,
    running: running && {
      number: running.number,
      startedAt: running.startedAt,
      steps: running.steps,
      handoff: running.handoff && { message: running.handoff.message, liveView },
    },
    history: snapshot.history.slice(-ATTEMPTS_SHOWN).map((attempt) => ({
      number: attempt.number,
      verdict: attempt.verdict,
      reason: attempt.reason,
      message: attempt.message,
      hints: attempt.hints,
      startedAt: attempt.startedAt,
      durationMs: attempt.durationMs,
      ...reportLinks(settings.WATCH_DIR, attempt.reportDir),
    })),
    hasChannels: settings.ALERT_URL.length > 0,
    deliveries: snapshot.outbox.slice(-DELIVERIES_SHOWN).map(({ alert, channel, status, tries, problem }) => ({
      event: alert.event,
      at: alert.at,
      text: alert.link ? alert.text.replaceAll(alert.link, '(link)') : alert.text,
      channel,
      status,
      tries,
      problem,
    })),
    vision: settings.VISION
      ? { model: settings.VISION_MODEL, limit: settings.VISION_DAILY_CALLS, ...readVisionUsage(settings.WATCH_DIR) }
      : null,
    settings: describeSettings(settings),
  };
}
