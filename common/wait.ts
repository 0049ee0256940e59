import { setTimeout as sleep } from 'node:timers/promises';

const FIRST_PAUSE_MS = 20;
const LONGEST_PAUSE_MS = 150;

type Condition<T> = () => Promise<T | false | null | undefined> | T | false | null | undefined;

/** Waits until `condition` gives something, and gives undefined when the time is up, even if the page is frozen. */
export async function until<T>(condition: Condition<T>, timeoutMs: number): Promise<T | undefined> {
  const deadline = performance.now() + timeoutMs;
  return within(
    timeoutMs,
    keepLooking(condition, () => performance.now() >= deadline),
  );
}

/** Looks again and again, soon at first, until `condition` gives something or `over` says to stop. */
export async function keepLooking<T>(condition: Condition<T>, over: () => boolean): Promise<T | undefined> {
  let pause = FIRST_PAUSE_MS;
  do {
    const value = await condition();
    if (value) return value;
    await sleep(pause);
    pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS);
  } while (!over());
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
