import type { Observation } from '../observe.js';
import { LOADING } from '../words/purposes.js';
import { isShown } from './control.js';

export interface Stillness {
  /** How long no request has been pending. */
  quietMs: number;
  /** How long the same controls have been on show. */
  unchangedMs: number;
}

const WITHOUT_SCRIPTS_MS = 1000;
/** A timer gives no sign that it is running. */
const WITH_SCRIPTS_MS = 8000;
const NEVER_QUIET_MS = 20_000;
const STILL_LOADING_MS = 40_000;

/** Still for long enough to act on what is there. Endless requests or an endless spinner only delay that. */
export function isCalm(frames: Observation[], { quietMs, unchangedMs }: Stillness, ms: number): boolean {
  return unchangedMs >= ms + 4000 || (Math.min(quietMs, unchangedMs) >= ms && !isBusy(frames));
}

/** So still that no form will come. */
export function hasSettled(frames: Observation[], { quietMs, unchangedMs }: Stillness): boolean {
  const [main] = frames;
  if (!main) return false;
  if (main.loading && main.scripted && unchangedMs < STILL_LOADING_MS) return false;
  if (!main.scripted) return Math.min(quietMs, unchangedMs) >= WITHOUT_SCRIPTS_MS;
  return !isBusy(frames) && (Math.min(quietMs, unchangedMs) >= WITH_SCRIPTS_MS || unchangedMs >= NEVER_QUIET_MS);
}

function isBusy(frames: Observation[]): boolean {
  const [main] = frames;
  if (!main) return true;
  const blank = frames.every(({ text, controls }) => !text && !controls.some(isShown));
  return (
    main.scripted && (blank || frames.some(({ spinner, text }) => spinner || (text.length < 300 && LOADING.in(text))))
  );
}
