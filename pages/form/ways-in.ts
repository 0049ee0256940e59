import { leadsAway } from './choose/control.js';
import { chooseOpeners, type Opener } from './choose/opener.js';
import { isCalm } from './choose/patience.js';
import type { View } from './look.js';
import type { Scene } from './scene.js';

const MOST_PRESSES = 6;
/** How long the page must be still first. The less sure a way in is, the longer the site's own form gets to appear. */
const DELAY_MS = { sure: 200, unsure: 2000, passedOver: 3000 };

/** The links and buttons that one search may follow towards the form. */
export class WaysIn {
  presses = 0;
  readonly #scene: Scene;
  readonly #spent = new Set<string>();
  /** Those that were on show when one was pressed. */
  readonly #passedOver = new Set<string>();

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  /** Best first. Once the username is asked for, only a switch to the password counts. */
  untried(views: View[], onlyToPassword: boolean): Opener<View>[] {
    if (this.presses >= MOST_PRESSES) return [];
    return chooseOpeners(views).filter(
      (each) => !this.#spent.has(keyOf(each)) && (!onlyToPassword || each.kind === 'password'),
    );
  }

  isDue(opener: Opener<View>, views: View[]): boolean {
    const isUnsure = opener.kind === 'single-sign-on' || opener.kind === 'guess' || opener.elsewhere;
    const delay = this.#passedOver.has(keyOf(opener)) ? 'passedOver' : isUnsure ? 'unsure' : 'sure';
    return isCalm(views, this.#scene, DELAY_MS[delay]);
  }

  async follow(opener: Opener<View>, all: Opener<View>[]): Promise<void> {
    const key = keyOf(opener);
    this.presses++;
    // A button that did nothing gets a second press, since its script may not have loaded.
    if ((await this.#scene.open(opener.frame, opener.control)) || this.#passedOver.has(key)) this.#spent.add(key);
    for (const each of all) this.#passedOver.add(keyOf(each));
  }
}

function keyOf({ control }: Opener<View>): string {
  return `${control.label} ${leadsAway(control) ? control.href : control.selector}`;
}
