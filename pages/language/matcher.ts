import { LANGUAGES } from './all-languages.js';
import { INCLUDES, SCRIPTS, type Language, type ListName, type Script } from './language.js';
import { fold } from './normalise.js';

// Compiling every phrase would cost an attempt most of a second. So a list is indexed when it is first used, and a
// phrase becomes a regular expression only once a text holds its letters. Every text here is normalised.

export interface Match {
  language: Language;
  start: number;
  end: number;
}

/** A letter of a script that puts spaces between words. */
const LETTER = '[a-z\\u00df-\\u0dff\\u10a0-\\u10ff\\u1e00-\\u1fff]';
const WORD = new RegExp(`${LETTER}+|\\d+`, 'g');
const PHRASE = /[^\s,][^,]*/g;
const LITERAL = /[^=^~*#'-]+/;
/** How many of its first letters a phrase is filed under. */
const START = 3;
const UNSPACED: Script[] = ['Thai', 'Japanese', 'Han', 'Hangul'];
/** Here "the", "and" and "to" are joined to the front of a word. */
const PREFIXED: Script[] = ['Arabic', 'Hebrew'];

class Phrase {
  /** For each word, the letters that each of its choices must show. */
  readonly #needs: string[][];
  #anywhere?: RegExp;
  #whole?: RegExp;

  constructor(
    readonly source: string,
    readonly language: Language,
  ) {
    this.#needs = source.split(/\s+/).map((word) => word.split('/').map((choice) => LITERAL.exec(choice)?.[0] ?? ''));
  }

  mayMatch(text: string): boolean {
    return this.#needs.every((choices) => choices.some((letters) => text.includes(letters)));
  }

  matches(text: string): Match[] {
    const { language } = this;
    const [before, after] = UNSPACED.includes(language.script) ? ['', ''] : [`(?<!${LETTER})`, `(?!${LETTER})`];
    const pattern = (this.#anywhere ??= new RegExp(`${before}${this.#pattern()}${after}`, 'g'));
    const found: Match[] = [];
    for (let match; (match = pattern.exec(text));) found.push({ language, start: match.index, end: pattern.lastIndex });
    return found;
  }

  is(text: string): boolean {
    return (this.#whole ??= new RegExp(`^${this.#pattern()}$`)).test(text);
  }

  /** Every repetition is bounded, so the time taken grows only in step with the text. */
  #pattern(): string {
    const { script } = this.language;
    const unspaced = UNSPACED.includes(script);
    const more = unspaced ? '[^ ]{0,12}' : `${LETTER}{0,24}`;
    const gap = unspaced ? '.{0,14}?' : '(?:[^ ]{1,24} ){0,4}?';
    const prefix = PREFIXED.includes(script) ? `${LETTER}{0,3}` : '';
    const signs: Record<string, string> = { '/': '|', '*': more, '#': '\\d{1,6}' };
    const body = this.source
      .replace(/^[=^]/, '')
      .split(/\s+/)
      .map((word) => (word === '~' ? gap : `${prefix}(?:${word.replace(/[/*#'-]/g, (sign) => signs[sign] ?? ' ?')})`))
      .join(' ?');
    if (this.source.startsWith('=')) return `^${body}$`;
    return this.source.startsWith('^') ? `^${body}` : body;
  }
}

/** The phrases of one list, in all the languages of one script. */
class Index {
  readonly #sources: string[] = [];
  readonly #languages: Language[] = [];
  readonly #phrases = new Map<number, Phrase>();
  /** Positions in the lists above, by a phrase's first letters. Those that may start inside a word are under ''. */
  readonly #byStart = new Map<string, number[]>();

  constructor(name: ListName, script: Script) {
    const languages = LANGUAGES.filter((language) => language.script === script);
    const names = [name, ...(INCLUDES[name] ?? [])];
    const lists = fold(languages.map((language) => names.map((each) => language[each]).join()).join(';')).split(';');
    const startsInside = UNSPACED.includes(script) || PREFIXED.includes(script);
    languages.forEach((language, index) => {
      for (const source of lists[index]?.match(PHRASE) ?? []) this.#add(source, language, startsInside);
    });
  }

  candidates(text: string, starts: Set<string>): Phrase[] {
    const found = new Set<Phrase>();
    for (const start of starts) {
      for (const position of this.#byStart.get(start) ?? []) {
        const phrase = this.#phrase(position);
        if (phrase?.mayMatch(text)) found.add(phrase);
      }
    }
    return [...found];
  }

  #add(source: string, language: Language, startsInside: boolean): void {
    const position = this.#sources.push(source) - 1;
    this.#languages.push(language);
    const choices = source.includes('/') ? (source.split(' ', 1)[0] ?? '').split('/') : [source];
    for (const choice of choices) {
      const start = startsInside ? '' : firstLetters(choice);
      const others = this.#byStart.get(start);
      if (others) others.push(position);
      else this.#byStart.set(start, [position]);
    }
  }

  #phrase(position: number): Phrase | undefined {
    const [source, language] = [this.#sources[position], this.#languages[position]];
    if (!this.#phrases.has(position) && source && language) this.#phrases.set(position, new Phrase(source, language));
    return this.#phrases.get(position);
  }
}

function firstLetters(phrase: string): string {
  const from = phrase.startsWith('=') || phrase.startsWith('^') ? 1 : 0;
  let to = from;
  while (to < from + START && !" *#'-".includes(phrase.charAt(to))) to++;
  return phrase.slice(from, to);
}

const indexes = new Map<`${Script} ${ListName}`, Index>();

/** A normalised text, ready to be searched for any list. */
export class Searchable {
  readonly #scripts: Script[];
  readonly #starts = new Set(['']);
  readonly #matches = new Map<ListName, Match[]>();

  constructor(readonly text: string) {
    this.#scripts = (Object.keys(SCRIPTS) as Script[]).filter((script) => SCRIPTS[script].test(text));
    for (const { index } of text.matchAll(WORD)) {
      for (let length = 1; length <= START; length++) this.#starts.add(text.slice(index, index + length));
    }
  }

  find(name: ListName): Match[] {
    let matches = this.#matches.get(name);
    if (!matches)
      this.#matches.set(name, (matches = this.#candidates(name).flatMap((each) => each.matches(this.text))));
    return matches;
  }

  has(name: ListName): boolean {
    return this.find(name).length > 0;
  }

  is(name: ListName): boolean {
    return this.#candidates(name).some((phrase) => phrase.is(this.text));
  }

  #candidates(name: ListName): Phrase[] {
    return this.#scripts.flatMap((script) => {
      let index = indexes.get(`${script} ${name}`);
      if (!index) indexes.set(`${script} ${name}`, (index = new Index(name, script)));
      return index.candidates(this.text, this.#starts);
    });
  }
}
