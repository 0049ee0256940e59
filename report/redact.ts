import { MASK, type Secrets } from '../common/secrets.js';
import { maskTokens } from './tokens.js';

export type Redact = (text: string) => string;

/** Values that viewers read as structure. A password such as "before" or "page" must leave them be. */
const STRUCTURE = new Set([
  ...['type', 'class', 'method', 'phase', 'group', 'origin', 'outcome', 'status', 'messageType', '_resourceType'],
  ...['callId', 'parentId', 'pageId', 'pageref', 'frameId', '_frameref', '_apiRequestRef', 'testId', 'fileId'],
  ...['file', '_file', 'contentType', 'mimeType', 'startTime', 'startedDateTime', 'sdkLanguage', 'browserName'],
]);
const ATTACHMENTS = /^(trace|screenshot|stdout|stderr|error-context|data\/[\da-f]{40}\.\w+)$/;

const NAMED_KEY = /^((Control|Alt|Meta|ControlOrMeta)\+.+|(Shift\+)?(?!Key|Digit|Numpad|Space)[A-Z]\w+)$/;
// Playwright's words for typing, in a step's title and in a call log.
const TYPING_TITLE = /^(Fill|Type|Insert|Press|Key down|Key up) "(.*)"$/s;
const TYPING_CALL = /((?:^|- ) {0,8}(?:\w+\.)?(fill|type|press)\(")(.*)("\))/gm;
// What a field holds, in an aria snapshot and in an element's preview.
const FIELD_VALUE = /^( *- '?(?:textbox|spinbutton|searchbox)(?: "(?:[^"\\\n]|\\.)*")?(?: \[[^\]\n]*\])*'?: ).+$/gm;
const VALUE_ATTRIBUTE = /(<input\b[^<>]*?\svalue=")[^"]+/g;
const SECRET_HEADER = /(- +(?:set-cookie|cookie|authorization): ).+/gi;

/**
 * Takes out known secrets, tokens, and all that was typed: a secret typed key by key, or one digit a box,
 * never appears whole. Remembers its answers, so make a new one after `secrets` has grown.
 */
export function redactor(secrets: Secrets): Redact {
  const done = new Map<string, string>();
  return (text) => {
    const clean = done.get(text) ?? maskTyping(maskTokens(keepHostsValid(secrets.scrub(text))));
    done.set(text, clean);
    return clean;
  };
}

/** Redacts the strings in parsed JSON, and leaves its structure whole. */
export function redactJson(value: unknown, redact: Redact, key = ''): unknown {
  if (typeof value === 'string') return isStructure(key, value) ? value : redact(value);
  if (Array.isArray(value)) return value.map((item) => redactJson(item, redact, key));
  if (typeof value !== 'object' || !value) return value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, redactJson(inner, redact, name)]));
}

export function isStructure(key: string, value: string): boolean {
  return STRUCTURE.has(key) || ((key === 'name' || key === 'path') && ATTACHMENTS.test(value));
}

/** Enter and Tab tell what happened, and are no part of a secret. */
export function maskKey(key: string): string {
  return NAMED_KEY.test(key) ? key : MASK;
}

/** The password may be a word in the site's name, and the viewer cannot parse a host with brackets. */
function keepHostsValid(text: string): string {
  return text.replace(/:\/\/[^\s/@?#]+/g, (host) => host.replaceAll(MASK, 'masked'));
}

function maskTyping(text: string): string {
  const mask = (verb: string, typed: string) => (/^(press|key)/i.test(verb) ? maskKey(typed) : MASK);
  return text
    .replace(TYPING_TITLE, (_, verb: string, typed: string) => `${verb} "${mask(verb, typed)}"`)
    .replace(TYPING_CALL, (_, open: string, verb: string, typed: string, end: string) => open + mask(verb, typed) + end)
    .replace(FIELD_VALUE, `$1${MASK}`)
    .replace(VALUE_ATTRIBUTE, `$1${MASK}`)
    .replace(SECRET_HEADER, `$1${MASK}`);
}
