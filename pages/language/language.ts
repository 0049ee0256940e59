import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtFile } from '../../system/built-file.js';

/** The folders of languages/. One is read only when a text has some of its letters. */
export const SCRIPTS = {
  latin: /[a-z\d]/,
  cyrillic: /[\u0400-\u052f]/,
  greek: /[\u0370-\u03ff]/,
  hebrew: /[\u0590-\u05ff]/,
  arabic: /[\u0600-\u06ff]/,
  devanagari: /[\u0900-\u097f]/,
  bengali: /[\u0980-\u09ff]/,
  thai: /[\u0e00-\u0e7f]/,
  georgian: /[\u10a0-\u10ff]/,
  japanese: /[\u3040-\u30ff\u3400-\u9fff]/,
  han: /[\u3400-\u9fff]/,
  hangul: /[\uac00-\ud7af]/,
};
export type Script = keyof typeof SCRIPTS;

export interface Language {
  code: string;
  script: Script;
  /** Phrases separated by commas, by the name of their list. */
  lists: Map<string, string>;
}

const loaded = new Map<Script, Language[]>();

/** The words are text files, since reading those of one script takes a third of the time of parsing all as code. */
export function languagesIn(script: Script): Language[] {
  let languages = loaded.get(script);
  if (!languages) {
    const folder = builtFile(`pages/language/languages/${script}`);
    languages = readdirSync(folder).map((file) => ({
      code: file.replace('.txt', ''),
      script,
      lists: readLists(readFileSync(join(folder, file), 'utf8')),
    }));
    loaded.set(script, languages);
  }
  return languages;
}

/** A list starts with its name and a colon, at the start of a line. What comes before the first is a comment. */
function readLists(text: string): Map<string, string> {
  const pieces = text.split(/\n(\w+): */);
  const lists = new Map<string, string>();
  for (let at = 1; at < pieces.length; at += 2) lists.set(pieces[at] ?? '', pieces[at + 1]?.trimEnd() ?? '');
  return lists;
}
