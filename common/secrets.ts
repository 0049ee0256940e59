import { PIECE, secretPatterns } from './secret-pattern.js';

export const MASK = '[secret]';

/** The start of a secret, left where Playwright cut a text short, gives it away from this length on. */
const TELLING_START = 4;

type Span = [start: number, end: number];

/** The secrets known so far, and the means to take them out of a text. */
export class Secrets {
  /** Patterns are built on first use. */
  readonly #patterns = new Map<string, RegExp[] | undefined>();
  readonly #onAdd: ((value: string) => void) | undefined;

  /** `onAdd` hears of each secret that is learned after these `values`. */
  constructor(values: Iterable<string> = [], onAdd?: (value: string) => void) {
    for (const value of values) this.add(value);
    this.#onAdd = onAdd;
  }

  add(value: string): void {
    if (!value || this.#patterns.has(value)) return;
    this.#patterns.set(value, undefined);
    this.#onAdd?.(value);
    // Pages trim a value, and fold its spaces, when they show it.
    this.add(value.trim().replace(/\s+/g, ' '));
  }

  values(): string[] {
    return [...this.#patterns.keys()];
  }

  /** For plain text. To scrub JSON, scrub its strings: a short secret can also be one of its keys or numbers. */
  scrub(text: string): string {
    const spans = this.values().flatMap((value) => [...this.#find(value, text), ...cutShort(value, text)]);
    let clean = '';
    let position = 0;
    for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
      if (insideMask(text, [start, end])) continue;
      if (start > position || !clean) clean += text.slice(position, start) + MASK;
      position = Math.max(position, end);
    }
    return clean + text.slice(position);
  }

  #find(value: string, text: string): Span[] {
    if (text.length < Math.min(value.length, PIECE)) return [];
    const patterns = this.#patterns.get(value) ?? secretPatterns(value);
    this.#patterns.set(value, patterns);
    const spans: Span[] = [];
    for (const pattern of patterns) {
      for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
        spans.push([match.index, pattern.lastIndex]);
        // Two finds may overlap.
        pattern.lastIndex = match.index + 1;
      }
    }
    return spans;
  }
}

function cutShort(value: string, text: string): Span[] {
  const spans: Span[] = [];
  if (value.length <= TELLING_START || !text.includes('…')) return spans;
  const opening = value.slice(0, TELLING_START);
  for (let start = text.indexOf(opening); start >= 0; start = text.indexOf(opening, start + 1)) {
    const length = text.slice(start, start + value.length).indexOf('…');
    if (length > 0 && value.startsWith(text.slice(start, start + length))) spans.push([start, start + length]);
  }
  return spans;
}

/** So that scrubbing twice changes nothing, even when the password is "secret". */
function insideMask(text: string, [start, end]: Span): boolean {
  return text.slice(Math.max(0, end - MASK.length), start + MASK.length).includes(MASK) && end - start <= MASK.length;
}
