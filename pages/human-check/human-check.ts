import type { Box } from '../../browser/box.js';
import { latestPage } from '../../browser/network-log.js';
import type { LoginAttempt } from '../attempt.js';
import { isChallenge } from '../evidence/requests.js';
import type { Walk } from '../walk.js';
import { mostPressing, STATES } from '../evidence/widget.js';

/** Sees a human check through: it waits, clicks the checkbox once, and otherwise asks the user. */
export class HumanCheck {
  readonly #walk: Walk;

  constructor(walk: Walk) {
    this.#walk = walk;
  }

  /** Gets past whatever check the page has, or ends the attempt as `challenged`. */
  async pass(): Promise<void> {
    await this.#walk.step('human check', () => this.#walk.pastHumanChecks());
  }

  /** Gets past a full-page challenge, and tells whether there was one. */
  clearPage(): Promise<boolean> {
    return this.#walk.pastHumanChecks(({ document }) => isChallenge(document));
  }

  /** Gets past a widget or a puzzle, and tells whether one had to be waited for. */
  clearWidget(): Promise<boolean> {
    return this.#walk.pastHumanChecks(({ document }) => !isChallenge(document));
  }

  /** Whether the page has a check or a puzzle that is not passed yet. */
  isShowing(): Promise<boolean> {
    return showsCheck(this.#walk.attempt);
  }

  /** Where each widget and puzzle is in the viewport, passed or not. */
  async boxes(): Promise<Box[]> {
    const { attempt } = this.#walk;
    return (await attempt.inTime(attempt.challenges.boxes(attempt.page))) ?? [];
  }
}

export async function showsCheck(attempt: LoginAttempt): Promise<boolean> {
  const pressing = mostPressing((await attempt.inTime(attempt.challenges.look())) ?? [], 'unsent');
  return isChallenge(latestPage(attempt.network.exchanges)) || (!!pressing && !!STATES[pressing.state].problem);
}
