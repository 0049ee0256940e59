import { createHash } from 'node:crypto';
import { plainLine } from '../common/plain-text.js';
import type { Box } from '../browser/box.js';
import type { Camera, OffLimits } from './camera.js';
import { Deadline } from './deadline.js';
import type { Model } from './model.js';
import type { Colour } from './picture.js';
import type { Question } from './questions.js';
import type { Shot } from './shot.js';
import { VisionError } from './vision-error.js';

interface Report {
  attach(name: string, content: { body: Buffer | string; contentType: string }): Promise<void>;
}

/** Runs `work` as a step of the report. */
export type Step = <T>(title: string, work: (report: Report) => Promise<T>) => Promise<T>;

/** Replies by the digest of what was sent, so that the same screenshot is not sent twice. */
export interface Replies {
  get(digest: string): unknown;
  set(digest: string, reply: unknown): void;
}

export interface Answer<Reply> {
  reply: Reply;
  shot: Shot;
  deadline: Deadline;
}

interface Parts {
  camera: Camera;
  model: Model;
  offLimits: OffLimits;
  scrub: (text: string) => string;
  remainingMs: () => number;
  step: Step;
  replies?: Replies;
}

const MIN_CONFIDENCE = 0.7;
const FREE_TEXT = ['reason', 'text', 'quote', 'label'];
const OUTLINE_COLOUR: Colour = [255, 64, 0];

/** Takes one question from screenshot to reply, as a step of the report. Throws only VisionError. */
export class Asker {
  constructor(private readonly parts: Parts) {}

  async ask<Reply, Result>(
    question: Question<Reply>,
    conclude: (answer: Answer<Reply>) => Result | Promise<Result>,
    { region, before }: { region?: Box; before?: Shot } = {},
  ): Promise<Result> {
    const { camera, offLimits, scrub, remainingMs, step } = this.parts;
    return step(`Vision: ${plainLine(scrub(question.title))}`, async (report) => {
      try {
        const refusal = offLimits.refuseQuestion(question.subject);
        if (refusal) throw new VisionError('misuse', refusal);
        const deadline = new Deadline(remainingMs());
        const shot = await camera.shoot(deadline, region);
        const reply = await this.#reply(question, before ? [before, shot] : [shot], deadline, report);
        return await conclude({ reply, shot, deadline });
      } catch (error) {
        const problem = error instanceof VisionError ? error.problem : 'unavailable';
        const why = plainLine(scrub(error instanceof Error ? error.message : String(error)));
        throw new VisionError(problem, `Vision could not ${plainLine(scrub(question.title), 120)}. ${why}`);
      }
    });
  }

  async #reply<Reply>(question: Question<Reply>, shots: Shot[], deadline: Deadline, report: Report): Promise<Reply> {
    const { model, scrub, replies } = this.parts;
    const { schema } = question;
    const images = shots.map(({ picture }) => picture.toPng());
    const sizes = shots.map(({ picture }) => `${picture.width}x${picture.height}`);
    const prompt = `Image size: ${sizes.join(', then ')} pixels.\n${scrub(question.prompt)}`;
    const digest = images
      .reduce((hash, image) => hash.update(image), createHash('sha256').update(`${model.name}\n${prompt}`))
      .digest('hex');

    let record: { answer?: Reply; tokens?: unknown; remembered?: true } = {};
    try {
      const known = schema.safeParse(replies?.get(digest));
      if (known.success) {
        record = { answer: known.data, remembered: true };
        return known.data;
      }
      const { reply, tokens } = await model.ask({ images, prompt, schema, deadline });
      const answer = scrubStrings(reply, scrub);
      replies?.set(digest, answer);
      record = { answer, tokens };
      return answer;
    } finally {
      const body = JSON.stringify({ question: prompt, model: model.name, ...record }, null, 2);
      await report.attach('vision answer', { body, contentType: 'application/json' });
      const boxes = record.answer ? question.boxes(record.answer).filter((box) => box !== null) : [];
      for (const shot of shots) {
        const isLast = shot === shots.at(-1);
        const body = shot.picture.outline(isLast ? boxes : [], OUTLINE_COLOUR).toPng();
        await report.attach(isLast ? 'vision screenshot' : 'vision screenshot before', {
          body,
          contentType: 'image/png',
        });
      }
    }
  }
}

/** Throws when the model is only guessing. */
export function sure<Sure extends Answer<{ confidence: number }>>(answer: Sure): Sure {
  const { confidence } = answer.reply;
  if (confidence >= MIN_CONFIDENCE) return answer;
  throw new VisionError(
    'unsure',
    `The model's confidence is too low (${confidence}, and ${MIN_CONFIDENCE} is needed). Describe it more exactly.`,
  );
}

/** A secret that the page drew in a canvas cannot be masked, and the model may read it back. */
function scrubStrings<Reply>(reply: Reply, scrub: (text: string) => string): Reply {
  const clean = (key: string, value: unknown) =>
    typeof value === 'string' && FREE_TEXT.includes(key) ? scrub(value) : value;
  return JSON.parse(JSON.stringify(reply, clean)) as Reply;
}
