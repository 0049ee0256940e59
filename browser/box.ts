export interface Position {
  x: number;
  y: number;
}

/** A rectangle, by its top left corner. */
export interface Box extends Position {
  width: number;
  height: number;
}

export function centre({ x, y, width, height }: Box): Position {
  return { x: x + width / 2, y: y + height / 2 };
}

export function contains(box: Box, { x, y }: Position): boolean {
  return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

/** Scales about the origin, then moves. */
export function project(box: Box, scale: number, to: Position = { x: 0, y: 0 }): Box {
  return { x: to.x + box.x * scale, y: to.y + box.y * scale, width: box.width * scale, height: box.height * scale };
}

export function grow({ x, y, width, height }: Box, by: number): Box {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

/** The whole pixels of a picture that a box touches; there may be none. */
export function clip(box: Box, picture: { width: number; height: number }): Box {
  const x = Math.min(picture.width, Math.max(0, Math.floor(box.x)));
  const y = Math.min(picture.height, Math.max(0, Math.floor(box.y)));
  const width = Math.max(0, Math.min(picture.width, Math.ceil(box.x + box.width)) - x);
  const height = Math.max(0, Math.min(picture.height, Math.ceil(box.y + box.height)) - y);
  return { x, y, width, height };
}
