import { PNG } from 'pngjs';
import { clip, grow, type Box } from '../browser/box.js';

export type Colour = readonly [red: number, green: number, blue: number];

const CHANNELS = 4;
const OUTLINE_PX = 3;
/** A smaller step in a colour channel is anti-aliasing, not a change. */
const NOTICEABLE = 16;

/** Pixels, worked on in Node so that the page never learns what is masked. Methods give a new picture. */
export class Picture {
  private constructor(
    readonly width: number,
    readonly height: number,
    private readonly data: Buffer = Buffer.alloc(width * height * CHANNELS),
  ) {}

  static fromPng(png: Buffer): Picture {
    const { width, height, data } = PNG.sync.read(png);
    return new Picture(width, height, data);
  }

  toPng(): Buffer {
    const png = new PNG({ width: this.width, height: this.height });
    png.data = this.data;
    // One fixed filter: trying all five on each row takes several times as long.
    return PNG.sync.write(png, { filterType: 2, deflateStrategy: 0, deflateLevel: 6 });
  }

  fill(boxes: Box[], colour: Colour): Picture {
    const filled = new Picture(this.width, this.height, Buffer.from(this.data));
    const pixel = Buffer.from([...colour, 255]);
    for (const { x, y, width, height } of boxes.map((box) => clip(box, this))) {
      for (let row = y; row < y + height; row++) filled.data.fill(pixel, this.at(x, row), this.at(x + width, row));
    }
    return filled;
  }

  outline(boxes: Box[], colour: Colour): Picture {
    const edges = boxes
      .map((box) => grow(box, OUTLINE_PX))
      .flatMap((box) => [
        { ...box, height: OUTLINE_PX },
        { ...box, height: OUTLINE_PX, y: box.y + box.height - OUTLINE_PX },
        { ...box, width: OUTLINE_PX },
        { ...box, width: OUTLINE_PX, x: box.x + box.width - OUTLINE_PX },
      ]);
    return this.fill(edges, colour);
  }

  crop(box: Box): Picture {
    const { x, y, width, height } = clip(box, this);
    const part = new Picture(width, height);
    for (let row = 0; row < height; row++) {
      this.data.copy(part.data, part.at(0, row), this.at(x, y + row), this.at(x + width, y + row));
    }
    return part;
  }

  /** Each new pixel is the mean of those that it covers, which keeps small text readable. */
  shrink(scale: number): Picture {
    if (scale >= 1) return this;
    const side = (length: number) => Math.max(1, Math.floor(length * scale));
    const small = new Picture(side(this.width), side(this.height));
    for (let y = 0; y < small.height; y++) {
      for (let x = 0; x < small.width; x++) {
        const covered = clip({ x: x / scale, y: y / scale, width: 1 / scale, height: 1 / scale }, this);
        for (let channel = 0; channel < CHANNELS; channel++) {
          small.data[small.at(x, y) + channel] = this.mean(covered, channel);
        }
      }
    }
    return small;
  }

  /** The share of pixels that differ, from 0 to 1. */
  difference(other: Picture): number {
    if (other.width !== this.width || other.height !== this.height) return 1;
    const differs = (at: number) => Math.abs((this.data[at] ?? 0) - (other.data[at] ?? 0)) > NOTICEABLE;
    let count = 0;
    for (let at = 0; at < this.data.length; at += CHANNELS) {
      if (differs(at) || differs(at + 1) || differs(at + 2)) count++;
    }
    return count && count / (this.width * this.height);
  }

  private at(x: number, y: number): number {
    return (y * this.width + x) * CHANNELS;
  }

  private mean({ x, y, width, height }: Box, channel: number): number {
    let sum = 0;
    for (let row = y; row < y + height; row++) {
      for (let column = x; column < x + width; column++) sum += this.data[this.at(column, row) + channel] ?? 0;
    }
    return Math.round(sum / (width * height));
  }
}
