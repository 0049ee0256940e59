/** Accents, Hebrew and Arabic vowel signs, and marks that only shape a word. */
const IGNORED = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u05c1-\u05c2]|[\u064b-\u065f]|\u093c|\u00ad|\u0640|\u200d/g;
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
const BEYOND_ASCII = /[^ -~\s]/;

/** Drops the differences of case and accent. */
export function fold(text: string): string {
  if (!BEYOND_ASCII.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(IGNORED, '')
    .normalize('NFC')
    .replace(VARIANT, (letter) => VARIANTS[letter] ?? letter)
    .replace(EASTERN_DIGIT, (digit) => String(digit.charCodeAt(0) % 16));
}

/** Folded words with one space between them. `signIn` is two words. */
export function normalise(text: string): string {
  // Unicode classes take milliseconds to compile, which most pages need not pay.
  const spaced = BEYOND_ASCII.test(text)
    ? fold(text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).replace(/(?:[^\p{L}\p{N}\p{Mn}\p{Mc}]|\ufe0f)+/gu, ' ')
    : fold(text.replace(/([a-z])([A-Z])/g, '$1 $2')).replace(/[^a-z\d]+/g, ' ');
  return spaced.trim();
}
