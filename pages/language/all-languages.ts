import type { Language } from './language.js';
import { german } from './languages/de.js';
import { english } from './languages/en.js';
import { spanish } from './languages/es.js';
import { french } from './languages/fr.js';
import { italian } from './languages/it.js';
import { japanese } from './languages/ja.js';
import { korean } from './languages/ko.js';
import { dutch } from './languages/nl.js';
import { polish } from './languages/pl.js';
import { portuguese } from './languages/pt.js';
import { russian } from './languages/ru.js';
import { turkish } from './languages/tr.js';
import { chinese } from './languages/zh.js';

export const LANGUAGES: Language[] = [
  chinese,
  dutch,
  english,
  french,
  german,
  italian,
  japanese,
  korean,
  polish,
  portuguese,
  russian,
  spanish,
  turkish,
];
