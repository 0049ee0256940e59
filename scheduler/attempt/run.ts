import { existsSync } from 'node:fs';
import { workPaths, type AttemptJob } from '../../common/attempt-job.js';
import { errorResult, type Attempt, type Result } from '../../common/attempt.js';
import { Deadline } from '../../common/deadline.js';
import { formatDuration, SECOND } from '../../common/duration.js';
import { followEvents, type AttemptEvent } from '../../common/events.js';
import { Secrets } from '../../common/secrets.js';
import type { Settings } from '../../common/settings/schema.js';
import { secretValues } from '../../common/settings/secret-values.js';
import { startChild } from './child.js';
import { STOCK_FLOW } from './flow.js';
import { keepReport } from './reports.js';
import { createWorkDir, removeWorkDir } from './work-dir.js';

export interface AttemptRequest {
  settings: Settings;
  /** From `resolveFlow`. Default: the stock flow. */
  flow?: string;
  /** Called with each event as it happens, and at most one `result`. */
  onEvent?: (event: AttemptEvent) => void;
  signal?: AbortSignal;
}

/** How long after WATCH_TIMEOUT the child may take to write its report. */
const REPORT_TIME = 15 * SECOND;

/** Runs one attempt in a child process. Never rejects, and leaves nothing behind but the report. */
export async function runAttempt(request: AttemptRequest): Promise<Attempt> {
  const { settings, flow = STOCK_FLOW } = request;
  const startedAt = new Date();
  const began = performance.now();
  const steps: Attempt['steps'] = [];
  const seen: { submitted: boolean; result?: Result } = { submitted: false };
  const onEvent = (event: AttemptEvent) => {
    if (event.type === 'submitting') seen.submitted = true;
    if (event.type === 'not-submitted') seen.submitted = false;
    if (event.type === 'step' && event.durationMs !== undefined) {
      steps.push({ name: event.name, durationMs: event.durationMs });
    }
    if (event.type !== 'result') request.onEvent?.(event);
    else if (!seen.result) {
      seen.result = withSubmission(event.result, seen.submitted);
      request.onEvent?.({ type: 'result', result: seen.result });
    }
  };

  let workDir: string | undefined;
  let ending: string;
  try {
    workDir = await createWorkDir();
    const job = { workDir, flow, eventsFile: workPaths(workDir).events, startedAt: startedAt.getTime() };
    ending = await supervise(job, { ...request, onEvent });
  } catch (error) {
    ending = `could not start: ${String(error)}`;
  }

  const noResult = () => errorResult('no-result', new Secrets(secretValues(settings)).scrub(`The attempt ${ending}`));
  const attempt: Attempt = {
    ...(seen.result ?? withSubmission(noResult(), seen.submitted)),
    startedAt: startedAt.toISOString(),
    durationMs: Math.round(performance.now() - began),
    steps,
    reportDir: null,
  };
  if (!workDir) return attempt;
  try {
    const { cleanReport } = workPaths(workDir);
    if (existsSync(cleanReport)) attempt.reportDir = await keepReport(cleanReport, settings.WATCH_DIR, attempt);
  } catch (error) {
    attempt.hints = [...attempt.hints, `The report could not be kept: ${String(error)}`];
  }
  await removeWorkDir(workDir);
  return attempt;
}

/** Runs the child until it ends or is killed. Gives the rest of the sentence "The attempt ...", for when it gave no result. */
async function supervise(job: AttemptJob, { settings, onEvent, signal }: AttemptRequest): Promise<string> {
  if (signal?.aborted) return 'was stopped.';
  const child = startChild(job, settings.variables);
  let why: string | undefined;
  const kill = (reason: string) => {
    why ??= reason;
    child.kill();
  };
  const stop = () => kill('was stopped.');
  const limit = settings.WATCH_TIMEOUT + REPORT_TIME;
  const deadline = new Deadline(limit);
  deadline.signal.addEventListener('abort', () =>
    kill(`gave no verdict within ${formatDuration(limit)}, and was killed.`),
  );
  const finishEvents = followEvents(job.eventsFile, (event) => {
    if (event.type === 'handoff-start') deadline.pause(event.waitMs);
    if (event.type === 'handoff-end') deadline.resume();
    onEvent?.(event);
  });
  signal?.addEventListener('abort', stop);
  try {
    const ending = await child.ended;
    finishEvents();
    return why ?? `gave no verdict: its process ${ending}`;
  } finally {
    signal?.removeEventListener('abort', stop);
    deadline.cancel();
  }
}

/** A result made after the flow died cannot know that the password went out, but the events do. */
function withSubmission(result: Result, submitted: boolean): Result {
  return submitted && !result.submitted ? { ...result, submitted, reached: 'form' } : result;
}
