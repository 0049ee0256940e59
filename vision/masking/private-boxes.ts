import type { CDPSession, Frame, Page } from '@playwright/test';
import { project, type Box } from '../../browser/box.js';
import { frameSpace } from '../frame-space.js';
import { privateNodes, type Masking, type Piece } from './pieces.js';
import { readDocuments } from './read-documents.js';

/** Where the page shows something private, in CSS pixels of its viewport. Rejects rather than miss a frame. */
export async function privateBoxes(page: Page, secrets: string[], masking: Masking): Promise<Box[]> {
  const pick = (pieces: Piece[]) => privateNodes(pieces, secrets, masking);
  return (await Promise.all(page.frames().map((frame) => boxesInProcess(frame, pick)))).flat();
}

/** Covers `frame` and the frames below it that share its renderer process. */
async function boxesInProcess(frame: Frame, pick: (pieces: Piece[]) => number[]): Promise<Box[]> {
  const session = await ownSession(frame);
  if (!session) return [];
  try {
    const space = await frameSpace(frame);
    if (!space) return [];
    const nodes = (await readDocuments(session)).flatMap(pick);
    if (space.transformed && nodes.length > 0) return [space.transformed];
    const drawn = await Promise.all(
      nodes.map((backendNodeId) => session.send('DOM.getContentQuads', { backendNodeId })),
    );
    return drawn.flatMap(({ quads }) => quads).map((quad) => project(bounds(quad), 1, space));
  } finally {
    await session.detach().catch(() => undefined);
  }
}

async function ownSession(frame: Frame): Promise<CDPSession | undefined> {
  try {
    return await frame.page().context().newCDPSession(frame);
  } catch (error) {
    if (frame.isDetached() || String(error).includes('does not have a separate CDP session')) return undefined;
    throw error;
  }
}

function bounds(quad: number[]): Box {
  const xs = quad.filter((_, at) => at % 2 === 0);
  const ys = quad.filter((_, at) => at % 2 === 1);
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}
