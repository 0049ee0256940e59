import { decode } from './decode.js';
import { readValue } from './env-value.js';
import type { Problem } from './problems.js';
import { isSettingName } from './schema.js';

const IGNORED = /^[\s\u200B\u2060]*([#;]|$)/;
const ASSIGNMENT = /^[\s\u200B\u2060]*(?:(?:export|set)\s+)?([a-z_][\w.-]*)\s*=(.*)$/is;
const NEXT_SETTING = /^\s*(export\s+)?[A-Z]+(_[A-Z\d]+)*\s*=(?!=*['"]?$)/;

export interface EnvFile {
  /** Without the empty ones. */
  values: Map<string, string>;
  /** The lines that were refused. None quotes its line, which may hold a secret. */
  problems: Problem[];
  warnings: string[];
}

export function parseEnvFile(bytes: Uint8Array): EnvFile {
  const file: EnvFile = { values: new Map(), problems: [], warnings: [] };
  const lines = decode(bytes).split(/\r*\n|\r/);
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const where = `line ${index + 1}`;
    if (IGNORED.test(line)) continue;
    const [, name, written = ''] = ASSIGNMENT.exec(line) ?? [];
    if (!name) {
      const fix = line.includes('\0')
        ? 'is not text; save the file as UTF-8'
        : 'is not NAME=value; correct it, or start it with #';
      file.problems.push({ name: where, fix });
      continue;
    }

    let reading = readValue(name, written);
    if ('unclosed' in reading && name !== 'LOGIN_PASSWORD') {
      const more = continuation(lines.slice(index + 1), written.trim().charAt(0));
      reading = readValue(name, [written, ...more].join('\n'));
      index += more.length;
    }
    if ('refusal' in reading) {
      const wayOut = name === 'LOGIN_PASSWORD' ? '; or put the password in a file and set LOGIN_PASSWORD_FILE' : '';
      file.problems.push({ name, fix: `${where} ${reading.refusal}${wayOut}` });
    } else if (reading.value) {
      const replaces = isSettingName(name) && (file.values.get(name) ?? reading.value) !== reading.value;
      if (replaces) file.warnings.push(`${name} is set more than once; ${where} is used.`);
      if (reading.warning) file.warnings.push(`${name} on ${where} ${reading.warning}.`);
      file.values.set(name, reading.value);
    }
  }
  return file;
}

/** The further lines of a quoted value. None, if a forgotten quote would swallow another setting. */
function continuation(lines: string[], quote: string): string[] {
  const more = lines.slice(0, lines.findIndex((line) => line.trimEnd().endsWith(quote)) + 1);
  return more.some((line) => NEXT_SETTING.test(line) || /^\s*#/.test(line)) ? [] : more;
}
