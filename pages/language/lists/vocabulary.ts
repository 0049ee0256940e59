export interface Vocabulary {
  /** Whether the text holds one of the phrases. */
  in(...texts: (string | undefined)[]): boolean;
  /** Whether the text is one of the phrases and nothing more. */
  is(text: string): boolean;
  starts(text: string): boolean;
}

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;
/** Latin or Cyrillic, in lower case. */
const LETTER = '[a-zß-ɏа-ӿ]';

/**
 * Compiles lists of phrases, separated by commas. Case, accents and punctuation do not count, and a space is optional:
 * "sign in" finds `signIn` and `/sign-in`. A phrase matches whole words, except where a `*` stands for more letters.
 */
export function vocabulary(...lists: string[]): Vocabulary {
  let compiled: Vocabulary | undefined;
  const get = () => (compiled ??= compile(lists));
  return { in: (...texts) => get().in(...texts), is: (text) => get().is(text), starts: (text) => get().starts(text) };
}

function compile(lists: string[]): Vocabulary {
  const phrases = lists.flatMap((list) => list.split(',')).map((phrase) => phrase.trim());
  const patterns = phrases.map((phrase) => {
    const body = phrase
      .split('*')
      .map((part) => part.split(' ').map(normalise).join(' ?'))
      .join(`${LETTER}*`);
    return { body, bounded: !UNSPACED.test(phrase) };
  });
  const any = (bounded: boolean) =>
    patterns.flatMap((pattern) => (pattern.bounded === bounded ? pattern.body : [])).join('|') || '(?!)';
  const anywhere = new RegExp(`(?<!${LETTER})(?:${any(true)})(?!${LETTER})|${any(false)}`, 'u');
  const alone = new RegExp(`^(?:${any(true)}|${any(false)})$`, 'u');
  return {
    in: (...texts) => texts.some((text) => !!text && anywhere.test(normalise(text))),
    starts: (text) => anywhere.exec(normalise(text))?.index === 0,
    is: (text) => alone.test(normalise(text)),
  };
}

function normalise(text: string): string {
  return text
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .replace(/ı/g, 'i')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}
