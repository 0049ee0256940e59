import type { Frame } from '@playwright/test';
import { project, type Box, type Position } from '../browser/box.js';

/** Where a frame's viewport begins in the page's, and how much CSS has scaled it. */
export interface FramePlacement extends Position {
  scale: number;
  /** Set when CSS has transformed the frame, and so may have turned it too: all the room that it takes up. */
  transformed?: Box;
}

/** Undefined for a frame that takes up no room. */
export async function framePlacement(frame: Frame): Promise<FramePlacement | undefined> {
  const parent = frame.parentFrame();
  if (!parent) return { x: 0, y: 0, scale: 1 };
  const outer = await framePlacement(parent);
  const inner = await (await frame.frameElement()).evaluate(placementInParent);
  if (!outer || !inner) return undefined;
  return {
    x: outer.x + inner.x * outer.scale,
    y: outer.y + inner.y * outer.scale,
    scale: outer.scale * inner.scale,
    transformed: outer.transformed ?? (inner.transformed && project(inner.transformed, 1, outer)),
  };
}

// Runs in the page.
function placementInParent(owner: HTMLElement): FramePlacement | undefined {
  const { x, y, width, height } = owner.getBoundingClientRect();
  if (width === 0) return undefined;
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  const isPlain = Math.abs(width - owner.offsetWidth) <= 1 && Math.abs(height - owner.offsetHeight) <= 1;
  const scale = isPlain ? 1 : width / owner.offsetWidth;
  return {
    x: x + (owner.clientLeft + parseFloat(paddingLeft)) * scale,
    y: y + (owner.clientTop + parseFloat(paddingTop)) * scale,
    scale,
    transformed: isPlain ? undefined : { x, y, width, height },
  };
}
