import { UNREADABLE } from './decode.js';
import { isSettingName } from './schema.js';

const INVISIBLE_EDGES = /^[\s\u200B\u2060]+|[\s\u200B\u2060]+$/g;
const NOTHING_OR_COMMENT = /^[\s\u200B\u2060]*$|^\s+#/;
const USE_QUOTES = "put the value in 'single quotes'";

/** A value, or why the line can be read in more than one way. Both texts follow "line 3". */
export type Reading = { value: string; warning?: string } | { refusal: string; unclosed?: true };

/** Reads what follows the = of a line. Nothing is expanded, and the only escape is \" inside double quotes. */
export function readValue(name: string, written: string): Reading {
  if (UNREADABLE.test(written)) return { refusal: 'has bytes that are not text; save the file as UTF-8' };
  const text = written.replace(INVISIBLE_EDGES, '');
  const verbatim = /^'''(.*)'''$/s.exec(text)?.[1];
  if (verbatim !== undefined) return { value: verbatim };
  if (/^(`.*`|[‘’“”„].*[‘’“”])$/s.test(text)) {
    return { refusal: `has curly quotes or backticks that may or may not belong to the value; ${USE_QUOTES}` };
  }
  return /^['"]/.test(text) ? readQuoted(name, text) : readBare(name, written);
}

/** A line that `readValue` reads back as exactly this one-line value. */
export function envLine(name: string, value: string): string {
  const simple = /^[\w@%+:,./=?-]*$/.test(value);
  const forms = [...(simple ? [value] : []), ...(value.includes("'") ? [`"${value}"`] : [`'${value}'`])];
  const form = forms.find((written) => {
    const reading = readValue(name, written);
    return 'value' in reading && reading.value === value;
  });
  return `${name}=${form ?? `'''${value}'''`}`;
}

/** Whether any character may belong to the value, and a wrong guess could lock an account. */
function isPasswordLike(name: string): boolean {
  if (isSettingName(name)) return name === 'LOGIN_PASSWORD';
  return /PASS|PWD|SECRET|TOKEN|ANSWER|(^|_)(KEY|PIN|CODE)$/i.test(name) && !name.endsWith('_FILE');
}

function readQuoted(name: string, text: string): Reading {
  const quote = text.charAt(0);
  const exact = isPasswordLike(name);
  const quotes = [...text.matchAll(new RegExp(quote, 'g'))].map(({ index }) => index).slice(1);
  const ends = quotes.filter((index) => NOTHING_OR_COMMENT.test(text.slice(index + 1)));
  const [end] = ends;
  if (quotes.length === 0) return { refusal: 'has no closing quote', unclosed: true };
  if (end === undefined && !exact) return readBare(name, text);

  const inside = text.slice(1, end);
  // Shells and other programs each read these their own way.
  const disputed = quote === '"' ? /\\[\\$`]|\\$|(?<!\\)""/ : /''|\\'|'"'/;
  if (exact && (ends.length !== 1 || disputed.test(inside))) {
    return { refusal: "has quotes or backslashes that can be read in two ways; put the value in '''three quotes'''" };
  }
  return { value: quote === '"' ? inside.replaceAll('\\"', '"') : inside };
}

function readBare(name: string, written: string): Reading {
  if (!isPasswordLike(name)) {
    // "form #go" is a selector, and "Order #1" is a text.
    const comment = /_(SELECTOR|TEXT|HEADERS|FIELDS)$/.test(name) ? /\s#(\s.*)?$/s : /\s#.*/s;
    return { value: written.replace(comment, '').replace(INVISIBLE_EDGES, '') };
  }
  const value = written.replace(/^[ \t]+/, '').replace(/[ \t]+$/, '');
  if (/\s#/.test(value) || /^\s+#(\s|$)/.test(written)) {
    return { refusal: `has a # after a space, which may or may not start a comment; ${USE_QUOTES}` };
  }
  if (value !== value.replace(INVISIBLE_EDGES, '')) {
    return { refusal: `has an invisible character at one end of the value; remove it, or ${USE_QUOTES}` };
  }
  if (!value || written.endsWith(value)) return { value };
  return { value, warning: `ends in a space, which is left out; if it belongs, ${USE_QUOTES}` };
}
