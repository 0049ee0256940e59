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

/** The phrases of one list, in all the languages of one script. It stays one string, which is quick to search. */
class List {
  readonly #languages: Language[];
  /** A comma before each phrase, and a semicolon after each language. */
  readonly #source: string;
  /** The same, letter for letter, with a comma wherever a phrase or a choice starts. */
  readonly #outline: string;
  readonly #startsInside: boolean;
  readonly #byStart = new Map<string, Phrase[]>();
  readonly #byPosition = new Map<number, Phrase>();

  constructor(name: ListName, script: Script) {
    const names = [name, ...(INCLUDES[name] ?? [])];
    this.#languages = LANGUAGES.filter((language) => language.script === script);
    const parts = this.#languages.map((language) => `,${names.flatMap((each) => language[each] ?? []).join()},;`);
    this.#source = fold(parts.join('').replace(/,\s+/g, ','));
    this.#outline = this.#source.replace(/[/=^]/g, ',');
    this.#startsInside = UNSPACED.includes(script) || PREFIXED.includes(script);
  }

  candidates(text: string, starts: Set<string>): Phrase[] {
    const found = new Set<Phrase>();
    for (const start of this.#startsInside ? [''] : starts) {
      for (const phrase of this.#startingWith(start)) if (phrase.mayMatch(text)) found.add(phrase);
    }
    return [...found];
  }

  #startingWith(start: string): Phrase[] {
    let phrases = this.#byStart.get(start);
    if (phrases) return phrases;
    this.#byStart.set(start, (phrases = []));
    // Letters fewer than START must be all that the phrase starts with.
    const isOpen = start.length === START || start === '*' || start === '';
    for (let at = -1; (at = this.#outline.indexOf(`,${start}`, at + 1)) >= 0;) {
      if (!isOpen && !" ,*#'-".includes(this.#outline.charAt(at + 1 + start.length))) continue;
      const phrase = this.#phraseAt(this.#source.lastIndexOf(',', at));
      if (phrase) phrases.push(phrase);
    }
    return phrases;
  }

  #phraseAt(comma: number): Phrase | undefined {
    if (!this.#byPosition.has(comma)) {
      const source = this.#source.slice(comma + 1, this.#source.indexOf(',', comma + 1));
      const language = this.#languages[this.#source.slice(0, comma).split(';').length - 1];
      if (language && source && !source.startsWith(';')) this.#byPosition.set(comma, new Phrase(source, language));
    }
    return this.#byPosition.get(comma);
  }
}

const lists = new Map<`${Script} ${ListName}`, List>();

/** A normalised text, ready to be searched for any list. */
export class Searchable {
  readonly #scripts: Script[];
  readonly #starts = new Set(['*']);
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
      let list = lists.get(`${script} ${name}`);
      if (!list) lists.set(`${script} ${name}`, (list = new List(name, script)));
      return list.candidates(this.text, this.#starts);
    });
  }
}
