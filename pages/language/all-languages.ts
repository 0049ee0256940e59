import type { Language } from './language.js';
import { arabic } from './languages/ar.js';
import { azerbaijani } from './languages/az.js';
import { belarusian } from './languages/be.js';
import { bulgarian } from './languages/bg.js';
import { bengali } from './languages/bn.js';
import { catalan } from './languages/ca.js';
import { czech } from './languages/cs.js';
import { danish } from './languages/da.js';
import { german } from './languages/de.js';
import { greek } from './languages/el.js';
import { english } from './languages/en.js';
import { spanish } from './languages/es.js';
import { estonian } from './languages/et.js';
import { basque } from './languages/eu.js';
import { persian } from './languages/fa.js';
import { finnish } from './languages/fi.js';
import { french } from './languages/fr.js';
import { hebrew } from './languages/he.js';
import { hindi } from './languages/hi.js';
import { croatian } from './languages/hr.js';
import { haitian } from './languages/ht.js';
import { hungarian } from './languages/hu.js';
import { indonesian } from './languages/id.js';
import { icelandic } from './languages/is.js';
import { italian } from './languages/it.js';
import { japanese } from './languages/ja.js';
import { georgian } from './languages/ka.js';
import { korean } from './languages/ko.js';
import { lithuanian } from './languages/lt.js';
import { latvian } from './languages/lv.js';
import { macedonian } from './languages/mk.js';
import { mongolian } from './languages/mn.js';
import { dutch } from './languages/nl.js';
import { norwegian } from './languages/no.js';
import { polish } from './languages/pl.js';
import { portuguese } from './languages/pt.js';
import { romanian } from './languages/ro.js';
import { russian } from './languages/ru.js';
import { slovak } from './languages/sk.js';
import { slovenian } from './languages/sl.js';
import { albanian } from './languages/sq.js';
import { serbian } from './languages/sr.js';
import { swedish } from './languages/sv.js';
import { thai } from './languages/th.js';
import { turkish } from './languages/tr.js';
import { ukrainian } from './languages/uk.js';
import { uzbek } from './languages/uz.js';
import { vietnamese } from './languages/vi.js';
import { chinese } from './languages/zh.js';

export const LANGUAGES: Language[] = [
  albanian,
  arabic,
  azerbaijani,
  basque,
  belarusian,
  bengali,
  bulgarian,
  catalan,
  chinese,
  croatian,
  czech,
  danish,
  dutch,
  english,
  estonian,
  finnish,
  french,
  georgian,
  german,
  greek,
  haitian,
  hebrew,
  hindi,
  hungarian,
  icelandic,
  indonesian,
  italian,
  japanese,
  korean,
  latvian,
  lithuanian,
  macedonian,
  mongolian,
  norwegian,
  persian,
  polish,
  portuguese,
  romanian,
  russian,
  serbian,
  slovak,
  slovenian,
  spanish,
  swedish,
  thai,
  turkish,
  ukrainian,
  uzbek,
  vietnamese,
];
