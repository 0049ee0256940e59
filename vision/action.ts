import type { Page } from '@playwright/test';
import { centre, type Box } from '../browser/box.js';
import { requireConfidence, type Answered } from './request.js';
import type { ModelAction } from './questions.js';
import { VisionError } from './vision-error.js';

type PlannedAction =
  | { action: 'click' | 'hover'; box: Box }
  | { action: 'scroll'; area: Box; direction: keyof typeof DIRECTIONS }
  | { action: 'press'; key: string };

const SCROLL_SHARE = 0.8;
const DIRECTIONS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] } as const;
const TYPING = /^\s*(type|fill|write|input|paste|enter)\b/i;
const VERBS: [RegExp, ModelAction['action'][]][] = [
  [/^\s*(click|tap)\b/i, ['click']],
  [/^\s*hover\b/i, ['hover']],
  [/^\s*scroll\b/i, ['scroll']],
  [/^\s*(press|hit)\b/i, ['press', 'click']],
];
/** These keys activate whichever control has the focus, which a screenshot hardly shows, so they must be named. */
const COMMITTING_KEYS: Partial<Record<NonNullable<ModelAction['key']>, RegExp>> = {
  Enter: /\b(enter|return)\b/i,
  Space: /\bspace/i,
};

/** The model's choice, once it is complete and within what the caller asked for. */
export function plan(instruction: string, answer: Answered<ModelAction>): PlannedAction {
  const { reply, screenshot } = answer;
  const { action, box, key, direction } = reply;
  if (action === 'none') throw new VisionError('not-found', `The model sees no way to do it: ${reply.reason}`);
  requireConfidence(answer);
  if (!allows(instruction, reply)) {
    throw new VisionError('unsure', `The model chose to ${action} ${key ?? 'something'}, which was not asked for.`);
  }
  if (action === 'press' && key) return { action, key };
  if (action === 'scroll' && direction) {
    const { width, height } = screenshot.picture;
    return { action, direction, area: screenshot.toViewport(box ?? { x: 0, y: 0, width, height }) };
  }
  if ((action === 'click' || action === 'hover') && box) return { action, box };
  throw new VisionError('unsure', `The model chose to ${action}, and did not say where.`);
}

export async function scroll(page: Page, area: Box, direction: keyof typeof DIRECTIONS): Promise<void> {
  const { x, y } = centre(area);
  const [across, down] = DIRECTIONS[direction];
  await page.mouse.move(x, y);
  await page.mouse.wheel(across * area.width * SCROLL_SHARE, down * area.height * SCROLL_SHARE);
  // The wheel takes effect with the next frame, and the next question must see that.
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
}

export function asksToType(instruction: string): boolean {
  return TYPING.test(instruction) && /["'“`]|\b(in|into)\b|^\s*(type|fill|paste)\b/i.test(instruction);
}

/** Whether the caller's own words allow an action, whatever the page has talked the model into. */
export function allows(instruction: string, { action, key }: Pick<ModelAction, 'action' | 'key'>): boolean {
  const named = VERBS.find(([verb]) => verb.test(instruction))?.[1];
  if (named && !named.includes(action)) return false;
  return action !== 'press' || (key !== null && (COMMITTING_KEYS[key]?.test(instruction) ?? true));
}
