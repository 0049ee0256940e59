import { constants } from 'node:os';
import type { Settings } from '../common/settings/schema.js';
import { Scheduler, type SchedulerOptions } from '../scheduler/scheduler.js';
import { FolderHeldError } from '../scheduler/store/folder.js';
import type { Watch } from '../scheduler/watch.js';
import { EXIT } from './exit-codes.js';
import type { Output } from './output/output.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface Session {
  settings: Settings;
  flow: string;
  mode: SchedulerOptions['mode'];
  output: Output;
}

/** Holds the watch's folder while `use` runs. Gives its exit code, unless a signal cut it short. */
export async function withWatch(
  { settings, flow, mode, output }: Session,
  use: (scheduler: Scheduler, watch: Watch, stopped: AbortSignal) => Promise<number>,
): Promise<number> {
  const { log } = output;
  const scheduler = new Scheduler({ mode, log });
  const stopper = new AbortController();
  const stop = (name: NodeJS.Signals) => {
    stopper.abort(name);
    scheduler.stop();
  };
  for (const name of SIGNALS) process.on(name, stop);
  try {
    const watch = await scheduler.set({ name: new URL(settings.LOGIN_URL).host, settings, flow });
    for (const text of settings.warnings) log({ type: 'warning', text });
    if (settings.ALERT_URL.length === 0) {
      log({ type: 'warning', text: 'ALERT_URL is not set, so alerts appear only here. Set it to be told elsewhere.' });
    }
    const code = await use(scheduler, watch, stopper.signal).finally(() => scheduler.close());
    const { lost } = watch.result();
    if (lost) throw lost;
    if (!stopper.signal.aborted) return code;

    const signal = stopper.signal.reason as NodeJS.Signals;
    const { undelivered, finished } = watch.status();
    const owed = undelivered > 0 ? ' An alert is still owed, and the next run sends it first.' : '';
    log({ type: 'info', text: `Stopped by ${signal}.${owed}` });
    // Never 0 for a watch that is not over, since 0 says that login works.
    if (!finished) return 128 + constants.signals[signal];
    return owed ? EXIT.undelivered : code;
  } catch (error) {
    return reportHeld(error);
  } finally {
    output.close?.();
    for (const name of SIGNALS) process.off(name, stop);
  }
}

/** The exit code for a folder that another watch holds. Any other error is thrown on. */
export function reportHeld(error: unknown): number {
  if (!(error instanceof FolderHeldError)) throw error;
  console.error(error.message);
  return EXIT.locked;
}

/** Says that the watch in the folder is over, when this process only found it so. */
export function explainFinished({ mode, output }: Session, watch: Watch): void {
  const { ending } = watch.status();
  if (!ending) return;
  const next = ending.verdict === 'rejected' || mode === 'watch' ? '' : ' "loginwatch reset" makes way for a new one.';
  output.log({ type: 'info', text: `This watch has finished, so no login is tried. ${ending.text}${next}` });
}
