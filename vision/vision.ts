import type { Locator, Page } from '@playwright/test';
import { asksToType, plan, scroll } from './action.js';
import { Asker, sure, type Answer, type Replies, type Step } from './asker.js';
import { centre, contains, type Box } from '../browser/box.js';
import { Budget } from './budget.js';
import { Camera, type OffLimits } from './camera.js';
import { Deadline } from './deadline.js';
import type { Masking } from './masking/pieces.js';
import { Model, type ModelAccess } from './model.js';
import * as questions from './questions.js';
import { Shot } from './shot.js';
import { targetAt, type Point, type Target } from './target.js';
import { VisionError } from './vision-error.js';

export interface VisionOptions {
  page: Page;
  access: ModelAccess;
  budget: { folder: string; dailyCalls: number };
  masking: Masking;
  offLimits: OffLimits;
  /** The time that the caller has left. */
  remainingMs: () => number;
  step: Step;
  replies?: Replies;
}

/** More change than this inside a box means that its thing has moved. */
const MOVED = 0.05;

/** Asks Claude about what the viewport shows. Boxes are in CSS pixels of the viewport. */
export class Vision {
  readonly camera: Camera;
  readonly #asker: Asker;

  constructor(private readonly options: VisionOptions) {
    const { page, access, budget, masking, offLimits } = options;
    const model = new Model(access, new Budget(budget.folder, budget.dailyCalls));
    this.camera = new Camera(page, masking, offLimits);
    this.#asker = new Asker({ ...options, camera: this.camera, model, scrub: (text) => masking.scrub(text) });
  }

  /** A Locator where the thing is an element, and a Point where it is only drawn. */
  async locate(description: string): Promise<Locator | Point> {
    const { point, locator } = await this.find(description);
    return point ?? locator;
  }

  /** As `locate`, with the locator also as code and as JSON. */
  find(description: string): Promise<Target> {
    return this.#aim(questions.whereIs(description), async (answer, isLast) => {
      const { found, box, reason } = answer.reply;
      if (!found || !box) throw new VisionError('not-found', `The model does not see it: ${reason}`);
      return this.#target(box, sure(answer), isLast);
    });
  }

  /** One click, hover, scroll or key press. It never types. */
  async act(instruction: string): Promise<void> {
    if (asksToType(instruction)) {
      throw new VisionError('misuse', 'vision.act never types. Use vision.locate, and fill the locator that it gives.');
    }
    const { page, remainingMs } = this.options;
    const perform = await this.#aim(questions.howTo(instruction), async (answer, isLast) => {
      const move = plan(instruction, answer);
      if (move.action === 'press') return () => page.keyboard.press(move.key);
      if (move.action === 'scroll') return () => scroll(page, move.area, move.direction);
      const target = await this.#target(move.box, answer, isLast);
      return target && (() => (target.point ?? target.locator)[move.action]({ timeout: remainingMs() }));
    });
    await perform();
  }

  /** What `expect(vision).toSee` asks. */
  sees(description: string): Promise<questions.Judgement> {
    return this.#asker.ask(questions.isShown(description), (answer) => sure(answer).reply);
  }

  /** Text from pixels. A region is a box in the viewport, or a locator, which is scrolled into view. */
  async read(description: string, within?: Box | Locator | { region?: Box | Locator }): Promise<string> {
    const region = await this.#region(within && ('x' in within || 'click' in within) ? within : within?.region);
    const conclude = (answer: Answer<{ found: boolean; text: string; confidence: number }>) => {
      if (!answer.reply.found) throw new VisionError('not-found', 'The model does not see it.');
      return sure(answer).reply.text;
    };
    return this.#asker.ask(questions.textOf(description), conclude, { region });
  }

  /** The controls in view, each with the model's confidence, however low. */
  elements(): Promise<questions.Control[]> {
    return this.#asker.ask(questions.allControls(), async ({ reply, shot, deadline }) => {
      const barred = await deadline.race(this.options.offLimits.boxes());
      return reply.elements
        .map((control) => ({ ...control, box: shot.toViewport(control.box) }))
        .filter(({ box }) => !barred.some((area) => contains(area, centre(box))));
    });
  }

  /** Which of `choices` (name: meaning) the page shows, and the words on it that say so. */
  choose<Choice extends string>(subject: string, choices: Record<Choice, string>) {
    return this.#asker.ask(questions.whichOf(subject, choices), (answer) => {
      const { choice, quote } = sure(answer).reply;
      return { choice, quote };
    });
  }

  /** A masked screenshot to give to `changed` later. It costs no call. */
  screenshot(): Promise<Shot> {
    return this.camera.shoot(new Deadline(this.options.remainingMs()));
  }

  /** Whether `description` happened between `before` and now. */
  async changed(before: Shot | Buffer, description: string): Promise<boolean> {
    const masked = before instanceof Shot ? before : this.camera.recall(before);
    const question = questions.hasChanged(description);
    return this.#asker.ask(question, (answer) => sure(answer).reply.answer, { before: masked });
  }

  /** Asks once more if the thing moved while the model was looking, which `conclude` tells by giving nothing. */
  async #aim<Reply, Result>(
    question: questions.Question<Reply>,
    conclude: (answer: Answer<Reply>, isLast: boolean) => Promise<Result | undefined>,
  ): Promise<Result> {
    for (let isLast = false; ; isLast = true) {
      const result = await this.#asker.ask(question, (answer) => conclude(answer, isLast));
      if (result) return result;
    }
  }

  async #target(box: Box, { shot, deadline }: Answer<unknown>, isLast: boolean): Promise<Target | undefined> {
    const { page, offLimits } = this.options;
    const place = shot.toViewport(box);
    const now = await this.camera.shoot(deadline);
    if ((await deadline.race(offLimits.boxes())).some((area) => contains(area, centre(place)))) {
      throw new VisionError('off-limits', 'The model pointed at a part of the page that is off limits.');
    }
    const target = await deadline.race(targetAt(page, place));
    // What is drawn on a canvas may never stand still.
    const moved = !target.point && now.picture.crop(box).difference(shot.picture.crop(box)) > MOVED;
    return moved && !isLast ? undefined : target;
  }

  async #region(within: Box | Locator | undefined): Promise<Box | undefined> {
    if (!within || 'x' in within) return within;
    await within.scrollIntoViewIfNeeded({ timeout: this.options.remainingMs() });
    const box = await within.boundingBox();
    if (!box) throw new VisionError('not-found', 'The region to read is not visible.');
    return box;
  }
}
