import { formatDuration } from '../common/duration.js';
import type { Watch } from '../scheduler/watch.js';
import { EXIT } from './exit-codes.js';
import type { Invocation } from './invocation.js';
import { activityLine } from './output/lines.js';
import { WatchRun } from './watch/watch-run.js';

export async function run(invocation: Invocation): Promise<number> {
  const watchRun = await WatchRun.open(invocation, 'tick');
  const { scheduler, log } = watchRun;
  const work = async () => {
    for (const watch of scheduler.list()) watchRun.explainFinished(watch);
    await scheduler.tick();
    const idle = scheduler.list().filter((watch) => !watch.result().attempted && !watch.status().finished);
    if (!watchRun.stoppedBy) for (const watch of idle) log({ type: 'info', watch: watch.name, text: whyIdle(watch) });
  };
  return watchRun.run({ work, codeOf });
}

function whyIdle(watch: Watch): string {
  const wait = watch.msUntilDue();
  const status = watch.status();
  if (status.held) return `No password is sent. ${status.held.text}`;
  return wait === Infinity ? `${activityLine(status)}.` : `No attempt is due for ${formatDuration(wait)}.`;
}

function codeOf(watch: Watch): number {
  const { attempted, deliveryFailed, saved } = watch.result();
  if (deliveryFailed || watch.status().undelivered > 0) return EXIT.undelivered;
  return attempted === 'error' || !saved ? EXIT.error : 0;
}
