import { uptime } from 'node:os';
import { SECOND } from '../common/duration.js';

export interface Clock {
  /** The wall clock, in epoch milliseconds. */
  now: () => number;
  /** Milliseconds that run on through a suspend, and that nobody can set. Good to about a second. */
  steady: () => number;
}

/** Less than this is noise in the two clocks, not a change. */
const SMALLEST_JUMP = 2 * SECOND;

export const systemClock: Clock = { now: () => Date.now(), steady: () => uptime() * SECOND };

/** Gives a function that tells how far the wall clock has jumped against `reference` since it was last asked. */
export function jumpMeter(now: () => number, reference: () => number): () => number {
  let offset = now() - reference();
  return () => {
    const before = offset;
    offset = now() - reference();
    return Math.abs(offset - before) < SMALLEST_JUMP ? 0 : Math.round(offset - before);
  };
}
