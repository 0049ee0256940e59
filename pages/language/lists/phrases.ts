/** A word list. Matching ignores case, accents and the kind of apostrophe. */
export interface Phrases {
  readonly source: string;
  test(text: string): boolean;
}

/** Each argument is a regular expression, by custom one language to an argument. */
export function phrases(...patterns: string[]): Phrases {
  const source = `(?:${patterns.join('|')})`;
  let compiled: RegExp | undefined;
  return { source, test: (text) => (compiled ??= new RegExp(fold(source), 'iu')).test(fold(text)) };
}

/** Both, in either order, within one sentence and a few words of each other. */
export function near(first: Phrases, second: Phrases, gap = 40): string {
  const between = `(?:[^.!?。！？]|\\.\\w){0,${gap}}`;
  return `${first.source}${between}${second.source}|${second.source}${between}${first.source}`;
}

export function includesText(text: string, part: string): boolean {
  const plain = (value: string) => fold(value).toLowerCase().replace(/\s+/g, ' ').trim();
  return plain(text).includes(plain(part));
}

function fold(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .replace(/[’‘`]/g, "'")
    .replaceAll('ı', 'i');
}
