import type { Page } from '@playwright/test';
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Box } from '../browser/box.js';
import { Deadline } from './deadline.js';
import type { Masking } from './masking/pieces.js';
import { privateBoxes } from './masking/private-boxes.js';
import { Shot, type Layout } from './shot.js';
import { VisionError } from './vision-error.js';

/** What vision must stay away from. Each refusal is a sentence for the user. */
export interface OffLimits {
  refuseQuestion(question: string): string | undefined;
  refusePage(): Promise<string | undefined>;
  /** Parts of the viewport that are masked and never acted on. */
  boxes(): Promise<Box[]>;
}

const LOOKS = 5;

/** The only source of what the model sees. */
export class Camera {
  readonly #layouts = new Map<string, Layout>();
  readonly #screenshot: Page['screenshot'];

  constructor(
    private readonly page: Page,
    private readonly masking: Masking,
    private readonly offLimits: OffLimits,
  ) {
    this.#screenshot = page.screenshot.bind(page);
  }

  async shoot(deadline: Deadline, region?: Box): Promise<Shot> {
    const measure = await this.#prepare(deadline);
    // A page that moved while it was photographed has its masks in the wrong places, so look until it holds still.
    for (let look = 0; look < LOOKS; look++) {
      const before = await measure();
      if (!before) continue;
      const png = await deadline.race(this.#screenshot({ scale: region ? 'device' : 'css' }));
      if (isDeepStrictEqual(before, await measure())) return Shot.develop(png, before, region);
    }
    throw new VisionError('unavailable', 'The page did not hold still long enough to be masked, so nothing was sent.');
  }

  /**
   * Notes where the masks belong on each viewport screenshot that the flow takes itself, since that cannot be worked
   * out once the page has moved on. The flow's own copy stays as it is. Gives the way to stop.
   */
  followScreenshots(remainingMs: () => number): () => void {
    this.page.screenshot = async (options = {}) => {
      const drawsAsMeasured = !options.fullPage && !options.clip && !options.style && options.animations !== 'disabled';
      if (!drawsAsMeasured) return this.#screenshot(options);
      const measure = await this.#prepare(new Deadline(remainingMs())).catch(() => undefined);
      const before = await measure?.().catch(() => undefined);
      const png = await this.#screenshot(options);
      const after = await measure?.().catch(() => undefined);
      if (before && isDeepStrictEqual(before, after) && isPng(png)) this.#layouts.set(digest(png), before);
      return png;
    };
    return () => (this.page.screenshot = this.#screenshot);
  }

  /** Masks a screenshot that the flow took. */
  recall(png: Buffer): Shot {
    const layout = this.#layouts.get(digest(png));
    if (layout) return Shot.develop(png, layout);
    throw new VisionError(
      'misuse',
      'That screenshot cannot be masked, so it was not sent. Take it with `await vision.screenshot()`.',
    );
  }

  /** Refuses a page that is off limits, and gives the way to measure any other. */
  async #prepare(deadline: Deadline): Promise<() => Promise<Layout | undefined>> {
    const { page, masking, offLimits } = this;
    const [refusal, secrets] = await deadline.race(Promise.all([offLimits.refusePage(), masking.secrets()]));
    if (refusal) throw new VisionError('off-limits', refusal);
    return () =>
      deadline.race(
        Promise.all([page.evaluate(() => innerWidth), privateBoxes(page, secrets, masking), offLimits.boxes()]).then(
          ([width, ...masks]) => ({ width, masks: masks.flat() }),
          // A node or a frame went away in the middle of it.
          () => undefined,
        ),
      );
  }
}

function digest(png: Buffer): string {
  return createHash('sha256').update(png).digest('hex');
}

function isPng(image: Buffer): boolean {
  return image.toString('latin1', 1, 4) === 'PNG';
}
