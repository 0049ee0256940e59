import type { Page } from '@playwright/test';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../common/duration.js';
import type { Journal } from '../journal.js';
import { until } from '../../common/wait.js';
import type { Sighting } from './lookout.js';
import { isOver, ruleFor, type State } from './state.js';
import { withWindowInFront } from './window.js';
import { challenged, handOffRequest, type Obstacle } from './wording.js';

/** A widget swaps its frame when it starts over, so one that vanishes is given this long to come back. */
const GONE_MS = 1.5 * SECOND;
/** A checkbox is drawn a moment before it is ready, and the one click must not be wasted. */
const BEFORE_CLICK_MS = 400;
const CLICK_MS = 5 * SECOND;
const LONGEST_PAUSE_MS = 400;

export interface Check {
  kind: Obstacle['kind'];
  look(): Promise<Sighting>;
}

export interface Attendance {
  page: Page;
  journal: Journal;
  handOffMs: number;
}

/** Waits, clicks once, then asks the user. Gives the sighting on which the flow may go on, or fails the attempt. */
export async function seeThrough(check: Check, { page, journal, handOffMs }: Attendance): Promise<Sighting> {
  // The login still needs time after a hand-off, and the verdict a moment without one.
  const left = journal.remainingMs();
  const { last, clicked } = await tryAlone(check, left - Math.min(left / 3, (handOffMs > 0 ? 20 : 2) * SECOND));
  const { problem } = ruleFor(last.state);
  if (!problem) return last;

  const obstacle = { kind: check.kind, problem, detail: last.detail, clicked };
  // With no script there is nothing that a person could click.
  const waitMs = problem === 'not-loaded' ? 0 : handOffMs;
  const wait = async () => {
    const over = await withWindowInFront(page, () => watch(check, waitMs, ({ state }) => isOver(state)));
    return over && !page.isClosed();
  };
  if (waitMs > 0 && (await journal.handOff(handOffRequest(obstacle, waitMs), wait))) return { state: 'passed' };
  return journal.fail(challenged(obstacle, waitMs));
}

async function tryAlone(check: Check, budgetMs: number): Promise<{ last: Sighting; clicked: boolean }> {
  const firstSeen = new Map<State, number>();
  let last: Sighting = { state: 'working' };
  let clicked = false;

  await watch(check, budgetMs, async (sighting) => {
    const { state, checkbox } = (last = sighting);
    if (isOver(state)) return true;
    if (!firstSeen.has(state)) {
      await sighting.act?.(state === 'expired' ? 'renew' : 'reveal');
      firstSeen.set(state, performance.now());
    }
    const lastedMs = performance.now() - (firstSeen.get(state) ?? 0);
    if (checkbox && !clicked && lastedMs >= BEFORE_CLICK_MS) {
      clicked = await checkbox.widget.clickOnce(checkbox.node, CLICK_MS);
      if (clicked) firstSeen.clear();
    }
    return firstSeen.has(state) && lastedMs >= ruleFor(state).patienceMs;
  });
  return { last, clicked };
}

/** Looks until `enough`, less often as time passes, because each look is a step in the trace. */
async function watch(check: Check, timeoutMs: number, enough: (sighting: Sighting) => boolean | Promise<boolean>) {
  const started = performance.now();
  let lastSeen = started;
  const ended = await until(async () => {
    await sleep(Math.min(LONGEST_PAUSE_MS, (performance.now() - started) / 20));
    const sighting = await check.look();
    const now = performance.now();
    if (now - started >= timeoutMs) return false;
    if (sighting.state !== 'none') lastSeen = now;
    else if (now - lastSeen < GONE_MS) return false;
    return enough(sighting);
  }, timeoutMs);
  return !!ended;
}
