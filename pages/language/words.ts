import { cached } from './cached.js';
import { CONCEPTS, type Concept } from './lists.js';
import { Searchable } from './matcher.js';
import { fold, normalise } from './normalise.js';
import { COMBINED } from './rules.js';
import { CLAUSE_END, sentencesOf } from './sentence.js';

/** Case, accents, punctuation and camelCase do not count, so ids, classes and paths can be asked about too. */
export interface Words {
  /** Whether one of the texts holds a phrase. */
  in(...texts: (string | undefined)[]): boolean;
  /** Whether the text is a phrase and no more. */
  is(text: string): boolean;
  /** Whether the text begins with a phrase, leading signs aside. */
  starts(text: string): boolean;
}

const searchable = cached((text) => new Searchable(normalise(text)));

export const words = Object.fromEntries(CONCEPTS.map((concept) => [concept, wordsFor(concept)])) as Record<
  Concept,
  Words
>;

export function includesText(text: string, part: string): boolean {
  const plain = (value: string) => fold(value).replace(/[’‘`]/g, "'").replace(/\s+/g, ' ').trim();
  return plain(text).includes(plain(part));
}

function wordsFor(concept: Concept): Words {
  const rules = COMBINED[concept];
  const holds = (text: string) =>
    searchable(text).has(concept) ||
    (!!rules && sentencesOf(text).some((sentence) => rules.some((rule) => sentence.fits(rule))));
  return {
    in: (...texts) => texts.some((text) => !!text && holds(text)),
    is: (text) => searchable(text).is(concept),
    starts(text) {
      const whole = searchable(text);
      const opens = whole.find(concept).some(({ start, end }) => start === 0 && (whole.text[end] ?? ' ') === ' ');
      return opens || searchable(text.split(CLAUSE_END, 1)[0] ?? '').is(concept);
    },
  };
}
