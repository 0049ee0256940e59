/** Accents, Hebrew and Arabic vowel signs, and marks that only shape a word. */
const IGNORED = /[\u0300-\u036f\u0591-\u05bd\u05c1-\u05c2\u064b-\u065f\u093c-\u093c\u00ad\u0640\u200d]+/g;
/** Letters that people write in two ways. */
const VARIANTS: Record<string, string> = {
  ı: 'i',
  ß: 'ss',
  ς: 'σ',
  ي: 'ی',
  ى: 'ی',
  ك: 'ک',
  ð: 'đ',
  ŀ: 'l',
  ʻ: "'",
  ʼ: "'",
};
const VARIANT = new RegExp(`[${Object.keys(VARIANTS).join('')}]`, 'g');
const EASTERN_DIGIT = /[\u0660-\u0669\u06f0-\u06f9]/g;

/** Drops the differences of case and accent. */
export function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(IGNORED, '')
    .normalize('NFC')
    .replace(VARIANT, (letter) => VARIANTS[letter] ?? letter)
    .replace(EASTERN_DIGIT, (digit) => String(digit.charCodeAt(0) % 16));
}

/** Spaces, punctuation, symbols, icons and emoji. Spelt out, since a Unicode class takes milliseconds to compile. */
const SIGNS =
  /(?:[^a-z\d\u00df-\uffff]|[\u00f7\u05be\u05f3\u05f4\u060c\u061b\u061f\u06d4\u0964\u2000-\u2e7f\u3000-\u3004\u3008-\u303f\u30fb\ud800-\uf8ff]|[\ufe00-\uffff])+/g;

/** Folded words with one space between them. `signIn` is two words. */
export function normalise(text: string): string {
  return fold(text.replace(/([a-z])([A-Z])/g, '$1 $2'))
    .replace(SIGNS, ' ')
    .trim();
}
