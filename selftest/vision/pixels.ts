import type { PNG } from 'pngjs';
import type { Call } from './messages-api.js';

type Tint = (red: number, green: number, blue: number) => boolean;

export const TINTS = {
  red: (red, green, blue) => red - green > 90 && red - blue > 90,
  green: (red, green, blue) => green - red > 90 && green - blue > 90,
  blue: (red, green, blue) => blue - red > 90 && blue - green > 90,
  magenta: (red, green, blue) => red === 255 && green === 0 && blue === 255,
} satisfies Record<string, Tint>;

/** The smallest box around all that has this colour. */
export function boxOf({ width, data }: PNG, colour: keyof typeof TINTS) {
  let [left, top, right, bottom] = [Infinity, Infinity, -1, -1];
  for (let at = 0; at < data.length; at += 4) {
    if (!TINTS[colour](data[at]!, data[at + 1]!, data[at + 2]!)) continue;
    const [x, y] = [(at / 4) % width, Math.floor(at / 4 / width)];
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  }
  return right < 0 ? null : { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}

/** A model that takes whatever has this colour for the thing that was asked about. The reply suits any question. */
export function pointsAt(colour: keyof typeof TINTS, more: object = {}) {
  return ({ image }: Call) => {
    const box = boxOf(image, colour);
    const reason = box ? `It is ${colour}.` : `Nothing is ${colour}.`;
    const action = { action: 'click', direction: null, key: null };
    return { reason, found: !!box, answer: !!box, text: colour, box, confidence: 0.95, ...action, ...more };
  };
}
