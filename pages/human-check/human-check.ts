import { test, type Page } from '@playwright/test';
import type { Settings } from '../../common/settings/schema.js';
import type { Journal } from '../journal.js';
import { within } from '../../common/wait.js';
import { Lookout, type Box, type Sighting } from './lookout.js';
import { seeThrough, type Attendance } from './see-through.js';
import { Signs } from './signs.js';
import { isOver, ruleFor } from './state.js';

/** Sees a human check through: it waits, clicks the checkbox once, and otherwise asks the user. */
export class HumanCheck {
  readonly #parts: Attendance;
  readonly #signs: Signs;
  readonly #lookout: Lookout;
  /** By document, a doubt that one wait has settled, such as a script with no widget, so that no call waits again. */
  readonly #settled = new WeakMap<object, string>();
  #sent = false;

  constructor({ page, settings, journal }: { page: Page; settings: Pick<Settings, 'HANDOFF_WAIT'>; journal: Journal }) {
    this.#parts = { page, journal, handOffMs: settings.HANDOFF_WAIT };
    this.#signs = new Signs(page, () => (this.#sent = journal.submitted));
    this.#lookout = new Lookout(page, this.#signs);
  }

  /** Gets past whatever check the page has, or ends the attempt as `challenged`. */
  async pass(): Promise<void> {
    const body = async () => {
      await this.clearPage();
      await this.clearWidget();
    };
    await test.step('human check', body, { box: true });
  }

  /** True when a full-page challenge was there, and the page behind it has now loaded. */
  async clearPage(): Promise<boolean> {
    const { page, journal } = this.#parts;
    if (!this.#signs.isChallenged(page)) return false;
    await seeThrough({ kind: 'page', look: () => this.#lookAtChallenge() }, this.#parts);
    // A page that never loads is for the caller to judge.
    await page.waitForLoadState('domcontentloaded', { timeout: journal.remainingMs(10_000) }).catch(() => undefined);
    return true;
  }

  /** True when a widget or a puzzle had to be waited for, and no longer stands in the way. */
  async clearWidget(): Promise<boolean> {
    const first = await this.#inTime(this.#lookAtWidgets());
    if (!first || isOver(first.state)) return false;
    const last = await seeThrough({ kind: 'widget', look: () => this.#lookAtWidgets() }, this.#parts);
    if (last.document) this.#settled.set(last.document, doubt(last));
    return true;
  }

  /** Whether the page has a check or a puzzle that is not passed yet. */
  async isShowing(): Promise<boolean> {
    if (this.#signs.isChallenged(this.#parts.page)) return true;
    const sighting = await this.#inTime(this.#lookout.look('unsent'));
    return !!sighting && !!ruleFor(sighting.state).problem;
  }

  /** Where each widget and puzzle is in the viewport, passed or not. */
  async boxes(): Promise<Box[]> {
    return (await this.#inTime(this.#lookout.boxes())) ?? [];
  }

  /** A challenge page is over when it is replaced, whatever its widget says. */
  async #lookAtChallenge(): Promise<Sighting> {
    const { page } = this.#parts;
    if (page.isClosed()) return { state: 'none' };
    const sighting = await this.#lookout.look('unsent');
    if (!this.#signs.isChallenged(page)) return { state: 'passed' };
    return ruleFor(sighting.state).problem ? sighting : { state: 'working' };
  }

  async #lookAtWidgets(): Promise<Sighting> {
    const form = this.#sent ? 'sent' : this.#parts.journal.submitted ? 'pressed' : 'unsent';
    const sighting = await this.#lookout.look(form);
    const settled = sighting.document && this.#settled.get(sighting.document) === doubt(sighting);
    return settled || (this.#sent && sighting.state === 'none') ? { state: 'passed' } : sighting;
  }

  #inTime<T>(look: Promise<T>): Promise<T | undefined> {
    return within(this.#parts.journal.remainingMs(), look);
  }
}

/** The next step of a form may bring the widget that the last one lacked. */
function doubt({ state, filled = 0 }: Sighting): string {
  return `${state} with ${filled} filled`;
}
