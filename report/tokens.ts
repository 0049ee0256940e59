import { MASK } from '../common/secrets.js';

const SECRET_NAME =
  /token|secret|passw|pwd|sess|auth|jwt|csrf|xsrf|nonce|credential|signature|ticket|saml|otp|key$|(^|[-_.])(sid|sig|code|state|pass|pin)$/i;
const URL_PARAMETER = /([?&#;][\w.[\]%-]{1,64}=)([^?&#;\s"'<>)\\]+)/g;
const URL_PASSWORD = /(:\/\/[^\s/:@]*:)[^\s/@]+@/g;
const JWT = /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g;

/** Whether a parameter, attribute or JSON key of this name is likely to hold a secret. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** The tokens in a cookie or a stored value: itself, or the strings inside it when it is JSON. */
export function tokensIn(value: string): string[] {
  const parsed = parseJson(value);
  if (typeof parsed === 'string') return tokensIn(parsed);
  if (typeof parsed === 'object') return stringsIn(parsed).flatMap(([, text]) => tokensIn(text));
  const bare = value.replace(/^(Bearer|Basic|Token) /i, '');
  return [...new Set([bare, percentDecoded(bare)])].filter(looksLikeToken);
}

/** The tokens that an API's reply names as such. */
export function namedTokensIn(json: string): string[] {
  return stringsIn(parseJson(json)).flatMap(([name, text]) => (isSecretName(name) ? tokensIn(text) : []));
}

/** Masks the tokens that show by their place or shape, known or not. */
export function maskTokens(text: string): string {
  return text
    .replace(URL_PARAMETER, (whole, name: string, value: string) =>
      isSecretName(name.slice(1, -1)) || /^(?=.*\d)(?=.*[a-z])[\w.~%+=-]{20,}$/i.test(value) ? name + MASK : whole,
    )
    .replace(URL_PASSWORD, `$1${MASK}@`)
    .replace(JWT, MASK);
}

/** Words, addresses and dates are kept in cookies too, and masking those would garble what the site said. */
function looksLikeToken(value: string): boolean {
  if (value.length > 8192 || /\s|^(https?:|\/[a-z]*(\/|$))|^\d{4}-\d\d-\d\d|^[^@]+@[\w.-]+$/.test(value)) return false;
  return value.length >= 16 || (value.length >= 8 && /\d/.test(value) && /[a-z]/i.test(value));
}

function stringsIn(value: unknown, name = ''): [name: string, text: string][] {
  if (typeof value === 'string') return [[name, value]];
  if (typeof value !== 'object' || !value) return [];
  return Object.entries(value).flatMap(([key, inner]) => stringsIn(inner, Array.isArray(value) ? name : key));
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
