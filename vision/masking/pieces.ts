/** A run of text or an element, as the page shows it. */
export interface Piece {
  /** The browser's id of the node that takes up the room. */
  node: number;
  /** A text's words, or a field's value. */
  text: string;
  element?: ShownElement;
}

export interface ShownElement {
  /** In lower case. */
  tag: string;
  attributes: Record<string, string | undefined>;
  /** What a field holds; empty for anything else. */
  value: string;
}

/** What the model must not see. */
export interface Masking {
  /** Asked before each screenshot, since a session brings new ones. */
  secrets(): Promise<string[]>;
  /** Takes secrets out of a text, in all the encodings that it knows. */
  scrub(text: string): string;
  /** Elements to mask whatever their text. */
  hides(element: ShownElement): boolean;
}

/** Shorter secrets turn up by chance once case, spaces and the edges of elements are ignored. */
const MIN_LOOSE_LENGTH = 4;
const DRAWN_ATTRIBUTES = ['placeholder', 'alt', 'label'];

/** The nodes to mask, among the pieces of one document in reading order. */
export function privateNodes(pieces: Piece[], known: string[], masking: Masking): number[] {
  const secrets = known.map(loose).filter((secret) => secret.length >= MIN_LOOSE_LENGTH);
  const tells = (text: string) =>
    text.trim() !== '' && (masking.scrub(text) !== text || secrets.some((secret) => loose(text).includes(secret)));
  const halfTyped = (value: string) =>
    value.length >= MIN_LOOSE_LENGTH && secrets.some((secret) => secret.startsWith(value));
  const isPrivate = (element: ShownElement) =>
    masking.hides(element) ||
    halfTyped(loose(element.value)) ||
    DRAWN_ATTRIBUTES.some((name) => tells(element.attributes[name] ?? ''));

  const found = pieces.filter(({ text, element }) => tells(text) || (element && isPrivate(element)));
  return [...new Set([...found, ...spelling(pieces, secrets)].map(({ node }) => node))];
}

/** The pieces that spell a secret together, such as a highlighted text or a code in six boxes. */
function spelling(pieces: Piece[], secrets: string[]): Piece[] {
  let whole = '';
  const spans = pieces.map((piece) => ({ piece, start: whole.length, end: (whole += loose(piece.text)).length }));
  const found: Piece[] = [];
  for (const secret of secrets) {
    for (let at = whole.indexOf(secret); at >= 0; at = whole.indexOf(secret, at + 1)) {
      const touched = spans.filter(({ start, end }) => start < end && start < at + secret.length && end > at);
      found.push(...touched.map(({ piece }) => piece));
    }
  }
  return found;
}

function loose(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[\s\p{Cf}]/gu, '')
    .toUpperCase();
}
