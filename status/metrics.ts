import { Counter, Gauge, Registry } from 'prom-client';
import { SECOND } from '../common/duration.js';
import { VERDICTS } from '../common/verdict.js';
import { readVisionUsage } from '../common/vision-usage.js';
import type { WatchStatus } from '../scheduler/policy/status.js';

/** Built anew for each scrape, so that nothing is counted or kept between them. */
export function metricsOf(snapshot: WatchStatus, watchDir: string): Promise<string> {
  const registry = new Registry();
  const metric = (name: string, help: string, ...labelNames: string[]) => ({
    name: `loginwatch_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const gauge = (name: string, help: string, value: number | boolean | undefined) => {
    if (value !== undefined) new Gauge(metric(name, help)).set(Number(value));
  };

  const verdicts = new Gauge(metric('verdict', '1 for the latest verdict, 0 for the others.', 'verdict'));
  const attempts = new Counter(metric('attempts_total', 'Attempts since the watch began.', 'verdict'));
  for (const verdict of VERDICTS) {
    verdicts.set({ verdict }, Number(snapshot.verdict === verdict));
    attempts.inc({ verdict }, snapshot.totals[verdict]);
  }

  const last = snapshot.history.at(-1);
  gauge('up', 'Whether the latest attempt signed in.', snapshot.verdict ? snapshot.verdict === 'up' : undefined);
  gauge('finished', 'Whether the watch has ended.', snapshot.finished);
  gauge('paused', 'Whether the watch is paused.', snapshot.paused);
  gauge('rejections', 'Rejections counted towards WATCH_MAX_REJECTIONS.', snapshot.rejections);
  gauge('alerts_undelivered', 'Alert deliveries still owed.', snapshot.undelivered);
  gauge('last_attempt_duration_seconds', 'How long the latest attempt took.', last && last.durationMs / SECOND);
  gauge('last_attempt_timestamp_seconds', 'When the latest attempt began.', seconds(last?.startedAt));
  gauge('next_attempt_timestamp_seconds', 'When the next attempt is due.', seconds(snapshot.nextAt));
  gauge('down_since_timestamp_seconds', 'When login was first seen failing.', seconds(snapshot.downSince));

  const { total } = readVisionUsage(watchDir);
  new Counter(metric('vision_calls_total', 'Calls to the vision model.')).inc(total.calls);
  const tokens = new Counter(metric('vision_tokens_total', 'Tokens used by the vision model.', 'direction'));
  tokens.inc({ direction: 'input' }, total.inputTokens);
  tokens.inc({ direction: 'output' }, total.outputTokens);

  return registry.metrics();
}

function seconds(time: string | null | undefined): number | undefined {
  return time ? Date.parse(time) / SECOND : undefined;
}
