import { test, type Page } from '@playwright/test';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../common/duration.js';
import type { Settings } from '../../common/settings/schema.js';
import type { Journal } from '../journal.js';
import { until, within } from '../until.js';
import { Lookout, type Box, type Sighting } from './lookout.js';
import { ruleFor, type Evidence, type State } from './state.js';
import { withWindowInFront } from './window.js';
import { challenged, handOffRequest, type Obstacle } from './wording.js';

/** A widget swaps its frame when it starts over, so one that vanishes is given this long to come back. */
const GONE_MS = 1.5 * SECOND;
const CLICK_MS = 5 * SECOND;

interface Check {
  kind: Obstacle['kind'];
  look(): Promise<Sighting>;
}

/** Sees a human check through: it waits, clicks the checkbox once, and otherwise asks the user. */
export class HumanCheck {
  readonly #page: Page;
  readonly #journal: Journal;
  readonly #handOffMs: number;
  readonly #lookout: Lookout;
  /** Doubts that one wait has settled, such as a script that renders no widget, so that no later call waits again. */
  readonly #settled = new WeakMap<object, string>();
  #postsBeforeSubmit = 0;

  constructor({ page, settings, journal }: { page: Page; settings: Pick<Settings, 'HANDOFF_WAIT'>; journal: Journal }) {
    this.#page = page;
    this.#journal = journal;
    this.#handOffMs = settings.HANDOFF_WAIT;
    this.#lookout = new Lookout(page);
    page.context().on('request', () => {
      if (!journal.submitted) this.#postsBeforeSubmit = this.#lookout.signs.posts;
    });
  }

  /** Gets past whatever check the page has, or ends the attempt as `challenged`. */
  async pass(): Promise<void> {
    await test.step('Pass the human check', async () => {
      await this.clearPage();
      await this.clearWidget();
    });
  }

  /** True when a full-page challenge was there, and the page behind it has now loaded. */
  async clearPage(): Promise<boolean> {
    if (!this.#lookout.signs.isChallenged(this.#page)) return false;
    await this.#seeThrough({ kind: 'page', look: () => this.#lookAtChallenge() });
    const timeout = this.#journal.remainingMs();
    // A page that never loads is for the caller to judge.
    await this.#page.waitForLoadState('domcontentloaded', { timeout }).catch(() => undefined);
    return true;
  }

  /** True when a widget or a puzzle stood in the way, and no longer does. */
  async clearWidget(): Promise<boolean> {
    const first = await within(this.#journal.remainingMs(), this.#lookAtWidgets());
    if (!first || isOver(first.state)) return false;
    await this.#seeThrough({ kind: 'widget', look: () => this.#lookAtWidgets() });
    return true;
  }

  async isShowing(): Promise<boolean> {
    if (this.#lookout.signs.isChallenged(this.#page)) return true;
    const sighting = await within(this.#journal.remainingMs(), this.#lookout.look('unsent'));
    return !!sighting && !!ruleFor(sighting.state).problem;
  }

  /** Where each widget and puzzle is in the viewport, passed or not. */
  async boxes(): Promise<Box[]> {
    return (await within(this.#journal.remainingMs(), this.#lookout.boxes())) ?? [];
  }

  async #lookAtChallenge(): Promise<Sighting> {
    const sighting = await this.#lookout.look('unsent');
    if (this.#page.isClosed()) return { state: 'none' };
    if (!this.#lookout.signs.isChallenged(this.#page)) return { state: 'passed' };
    return ruleFor(sighting.state).problem ? sighting : { state: 'working' };
  }

  async #lookAtWidgets(): Promise<Sighting> {
    const sighting = await this.#lookout.look(this.#form());
    const settled = sighting.host && this.#settled.get(this.#lookout.signs.of(sighting.host)) === doubt(sighting);
    return settled ? { state: 'on-submit' } : sighting;
  }

  #form(): Evidence['form'] {
    if (!this.#journal.submitted) return 'unsent';
    return this.#lookout.signs.posts > this.#postsBeforeSubmit ? 'sent' : 'pressed';
  }

  async #seeThrough(check: Check): Promise<void> {
    const obstacle = await this.#tryAlone(check);
    if (!obstacle) return;
    // With no script there is nothing that a person could click.
    const waitMs = obstacle.problem === 'not-loaded' ? 0 : this.#handOffMs;
    const wait = () => this.#waitForUser(check, waitMs);
    if (waitMs > 0 && (await this.#journal.handOff(handOffRequest(obstacle, waitMs), wait))) return;
    this.#journal.fail(challenged(obstacle, waitMs));
  }

  async #tryAlone(check: Check): Promise<Obstacle | undefined> {
    const clocks = new Map<State, number>();
    const done = new Set<'reveal' | 'renew' | 'click'>();
    let last: Sighting = { state: 'working' };
    // The login still needs time after a hand-off, and the verdict a moment without one.
    const left = this.#journal.remainingMs();
    const budgetMs = left - Math.min(left / 3, this.#handOffMs > 0 ? 20 * SECOND : 2 * SECOND);

    await watch(check, budgetMs, async (sighting) => {
      const { state, checkbox } = (last = sighting);
      if (isOver(state)) return true;
      const act = state === 'expired' ? 'renew' : 'reveal';
      if (!done.has(act)) await this.#lookout.act(sighting, act);
      done.add(act);
      if (checkbox && !checkbox.widget.clicked && !done.has('click')) {
        if (await checkbox.widget.click(checkbox.node, CLICK_MS)) {
          done.add('click');
          clocks.clear();
          return false;
        }
      }
      const since = clocks.get(state) ?? performance.now();
      clocks.set(state, since);
      return performance.now() - since >= ruleFor(state).patienceMs;
    });

    const { problem } = ruleFor(last.state);
    if (problem) return { kind: check.kind, problem, detail: last.detail, clicked: done.has('click') };
    if (last.host && !isOver(last.state)) this.#settled.set(this.#lookout.signs.of(last.host), doubt(last));
    return undefined;
  }

  async #waitForUser(check: Check, waitMs: number): Promise<boolean> {
    const over = await withWindowInFront(this.#page, () => watch(check, waitMs, ({ state }) => isOver(state)));
    return over && !this.#page.isClosed();
  }
}

/** Looks until `enough`, less often as time passes, because each look is a step in the trace. */
async function watch(check: Check, timeoutMs: number, enough: (sighting: Sighting) => boolean | Promise<boolean>) {
  const started = performance.now();
  let lastSeen = started;
  const ended = await until(async () => {
    await sleep(Math.min(400, (performance.now() - started) / 20));
    const sighting = await check.look();
    const now = performance.now();
    if (now - started >= timeoutMs) return false;
    if (sighting.state !== 'none') lastSeen = now;
    else if (now - lastSeen < GONE_MS) return false;
    return enough(sighting);
  }, timeoutMs);
  return !!ended;
}

function isOver(state: State): boolean {
  return state === 'none' || state === 'passed' || state === 'on-submit';
}

function doubt({ state, filled = 0 }: Sighting): string {
  return `${state} with ${filled} filled`;
}
