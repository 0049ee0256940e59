import type { Frame } from '@playwright/test';
import type { Position } from './box.js';

/** Where a frame's viewport begins in the page's, and how much a CSS transform has scaled it. */
export interface FrameSpace extends Position {
  scale: number;
}

/** Undefined for a frame that takes up no room. */
export async function frameSpace(frame: Frame): Promise<FrameSpace | undefined> {
  const parent = frame.parentFrame();
  if (!parent) return { x: 0, y: 0, scale: 1 };
  const outer = await frameSpace(parent);
  const owner = await frame.frameElement();
  const inner = await owner.evaluate((element: HTMLElement) => {
    const { x, y, width } = element.getBoundingClientRect();
    if (width === 0) return undefined;
    const { paddingLeft, paddingTop } = getComputedStyle(element);
    const scale = width / element.offsetWidth;
    return {
      x: x + (element.clientLeft + parseFloat(paddingLeft)) * scale,
      y: y + (element.clientTop + parseFloat(paddingTop)) * scale,
      scale,
    };
  });
  if (!outer || !inner) return undefined;
  return { x: outer.x + inner.x * outer.scale, y: outer.y + inner.y * outer.scale, scale: outer.scale * inner.scale };
}
