import { LANGUAGES } from './all-languages.js';
import { INCLUDES, SCRIPTS, type Language, type ListName, type Script } from './language.js';
import { fold } from './normalise.js';

// Compiling every phrase would cost an attempt most of a second. So a list is indexed when it is first used, and a
// phrase becomes a regular expression only once a text holds its first letters. Every text here is normalised.

export interface Match {
  language: Language;
  start: number;
  end: number;
}

/** A letter of a script that puts spaces between words. */
const LETTER = '[a-z\\u00df-\\u0dff\\u10a0-\\u10ff\\u1e00-\\u1fff]';
const WORD = new RegExp(`${LETTER}+|\\d+`, 'g');
const UNSPACED: Script[] = ['Thai', 'Japanese', 'Han', 'Hangul'];
/** Here "the", "and" and "to" are joined to the front of a word. */
const PREFIXED: Script[] = ['Arabic', 'Hebrew'];

class Phrase {
  #anywhere?: RegExp;
  #whole?: RegExp;

  constructor(
    readonly source: string,
    readonly language: Language,
  ) {}

  matches(text: string): Match[] {
    const [before, after] = UNSPACED.includes(this.language.script) ? ['', ''] : [`(?<!${LETTER})`, `(?!${LETTER})`];
    this.#anywhere ??= new RegExp(`${before}${this.#pattern()}${after}`, 'g');
    const { language } = this;
    return [...text.matchAll(this.#anywhere)].map(({ index, 0: found }) => ({
      language,
      start: index,
      end: index + found.length,
    }));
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
  /** By the first two letters of the word that they start with. */
  readonly #byStart = new Map<string, [head: string, Phrase][]>();
  /** Those that may start inside a word. */
  readonly #inside: [head: string, Phrase][] = [];

  constructor(name: ListName, script: Script) {
    const startsInside = UNSPACED.includes(script) || PREFIXED.includes(script);
    for (const language of LANGUAGES) {
      if (language.script !== script) continue;
      const list = [name, ...(INCLUDES[name] ?? [])].map((each) => language[each] ?? '').join();
      for (const [source, first = ''] of fold(list).matchAll(/[=^]?([^\s,]+)[^,]*/g)) {
        const phrase = new Phrase(source, language);
        for (const choice of first.split('/')) this.#add(choice, phrase, startsInside);
      }
    }
  }

  #add(choice: string, phrase: Phrase, startsInside: boolean): void {
    const head = /[^*#'-]+/.exec(choice)?.[0] ?? '';
    if (startsInside || !choice.startsWith(head)) return void this.#inside.push([head, phrase]);
    const key = head.slice(0, 2);
    const others = this.#byStart.get(key);
    if (others) others.push([head, phrase]);
    else this.#byStart.set(key, [[head, phrase]]);
  }

  addCandidates(text: string, starts: number[], found: Set<Phrase>): void {
    for (const [head, phrase] of this.#inside) if (text.includes(head)) found.add(phrase);
    for (const start of starts) {
      for (const length of [1, 2]) {
        for (const [head, phrase] of this.#byStart.get(text.slice(start, start + length)) ?? []) {
          if (text.startsWith(head, start)) found.add(phrase);
        }
      }
    }
  }
}

const indexes = new Map<`${Script} ${ListName}`, Index>();

/** A normalised text, ready to be searched for any list. */
export class Searchable {
  readonly #scripts: Script[];
  readonly #starts: number[];
  readonly #matches = new Map<ListName, Match[]>();

  constructor(readonly text: string) {
    this.#scripts = (Object.keys(SCRIPTS) as Script[]).filter((script) => SCRIPTS[script].test(text));
    this.#starts = Array.from(text.matchAll(WORD), ({ index }) => index);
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
    const found = new Set<Phrase>();
    for (const script of this.#scripts) {
      let index = indexes.get(`${script} ${name}`);
      if (!index) indexes.set(`${script} ${name}`, (index = new Index(name, script)));
      index.addCandidates(this.text, this.#starts, found);
    }
    return [...found];
  }
}
