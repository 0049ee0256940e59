import { setTimeout as sleep } from 'node:timers/promises';

const LOOK_EVERY_MS = 100;

/** Waits until `condition` gives something, and gives undefined when the time is up, even if the page is frozen. */
export async function until<T>(
  condition: () => Promise<T | false | null | undefined> | T | false | null | undefined,
  timeoutMs: number,
): Promise<T | undefined> {
  const deadline = performance.now() + timeoutMs;
  for (let left = timeoutMs; left > 0; left = deadline - performance.now()) {
    const value = await within(left, Promise.resolve(condition()));
    if (value) return value;
    await sleep(Math.max(0, Math.min(LOOK_EVERY_MS, deadline - performance.now())));
  }
  return undefined;
}

/** `evaluate` has no timeout of its own, and never returns from a frozen page. */
export async function within<T>(timeoutMs: number, work: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), timeoutMs)));
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}
