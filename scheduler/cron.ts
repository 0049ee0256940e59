import { schedule } from 'node-cron';
import { HOUR, MINUTE, SECOND } from '../common/duration.js';
import { jumpMeter } from '../system/clock.js';

const JUMP_CHECK = 2 * SECOND;

/** Calls `onTick` on each multiple of the interval, and after a suspend or a clock change. Gives its stop function. */
export function startCron(everyMs: number, onTick: () => void): () => void {
  const start = () =>
    schedule(cronExpression(everyMs), onTick, {
      // UTC, because node-cron skips an hour when clocks go back.
      timezone: 'UTC',
      // By default a tick that is over a second late is dropped.
      missedExecutionTolerance: everyMs,
      suppressMissedWarning: true,
    });
  let task = start();

  // node-cron sleeps on one timer, which stands still in a suspend and outwaits a clock that was set back.
  const jump = jumpMeter(Date.now, () => performance.now());
  const timer = setInterval(() => {
    if (jump() === 0) return;
    void task.destroy();
    task = start();
    onTick();
  }, JUMP_CHECK);

  return () => {
    clearInterval(timer);
    void task.destroy();
  };
}

/** The settings allow only intervals that divide the next larger unit. */
export function cronExpression(everyMs: number): string {
  if (everyMs < MINUTE) return `*/${everyMs / SECOND} * * * * *`;
  if (everyMs < HOUR) return `0 */${everyMs / MINUTE} * * * *`;
  return `0 0 */${everyMs / HOUR} * * *`;
}
