import { unzipSync, zipSync, type Zippable } from 'fflate';
import { isUtf8 } from 'node:buffer';
import type { Secrets } from '../common/secrets.js';
import { redactor, type Redact } from './redact.js';
import { redactEvent, type TraceEvent } from './trace/events.js';
import { exchangeTokens } from './trace/network.js';

/** A larger file is not scrubbed but dropped, so that a giant page cannot exhaust memory. */
export const LARGEST_FILE = 100 * 1024 * 1024;
const LARGEST_BODY = 5 * 1024 * 1024;
const DEEPEST_ZIP = 3;

const TRACE_LOG = /\.(trace|network)$/;
/** PNG, JPEG, GIF, WebP, AVIF, MP4, icons, WebM and fonts, by their first bytes in hex. */
const MEDIA = /^(89504e47|ffd8ff|47494638|52494646|.{8}66747970|00000100|1a45dfa3|774f46|00010000|4f54544f)/;

/** The clean form of a text, picture, trace or other zip. Throws for anything else, which must then be deleted. */
export function scrubFile(bytes: Buffer, secrets: Secrets, depth = 0): Buffer {
  const clean = scrubEntry(bytes, secrets, redactor(secrets), depth);
  if (!clean) throw new Error('it is neither text, a picture nor a zip');
  return clean;
}

function scrubEntry(bytes: Buffer, secrets: Secrets, redact: Redact, depth: number): Buffer | undefined {
  const start = bytes.toString('hex', 0, 8);
  if (start.startsWith('504b0304')) return depth < DEEPEST_ZIP ? scrubZip(bytes, secrets, depth + 1) : undefined;
  if (isUtf8(bytes) && !bytes.includes(0)) return Buffer.from(redact(bytes.toString()));
  return MEDIA.test(start) ? bytes : undefined;
}

/** Adds the tokens that a trace shows to `secrets`, then rewrites the zip once. An entry that cannot be read is left out. */
function scrubZip(zip: Buffer, secrets: Secrets, depth: number): Buffer {
  const logs = [...unzip(zip, (name) => TRACE_LOG.test(name))].map(([name, bytes]) => ({ name, events: parse(bytes) }));
  const exchanges = logs.flatMap(({ events }) => events).filter((event) => event.type === 'resource-snapshot');
  const replies = unzip(zip, (name, size) => /^resources\/.*\.json$/.test(name) && size <= LARGEST_BODY);
  for (const { snapshot } of exchanges) {
    for (const token of exchangeTokens(snapshot, (file) => replies.get(file)?.toString() ?? '')) secrets.add(token);
  }

  const redact = redactor(secrets);
  const clean: Zippable = {};
  const needed = new Set<string>();
  for (const { name, events } of logs) {
    const text = events.map((event) => `${JSON.stringify(redactEvent(event, redact))}\n`).join('');
    for (const [file] of text.matchAll(/(?<=")resources\/[^"]+/g)) needed.add(file);
    clean[name] = Buffer.from(text);
  }

  const isTrace = logs.length > 0;
  const wanted = (name: string, size: number) =>
    isTrace && name.startsWith('resources/') ? needed.has(name) && size <= LARGEST_BODY : !TRACE_LOG.test(name);
  for (const [name, bytes] of unzip(zip, wanted)) {
    // A trace's stacks are file names and line numbers.
    const entry = isTrace && name.endsWith('.stacks') ? bytes : scrubEntry(bytes, secrets, redact, depth);
    if (entry) clean[isTrace ? name : redact(name)] = [entry, { level: entry === bytes ? 0 : 1 }];
  }
  return toBuffer(zipSync(clean, { level: 1 }));
}

function unzip(zip: Buffer, wanted: (name: string, size: number) => boolean): Map<string, Buffer> {
  let total = 0;
  const entries = unzipSync(zip, {
    filter: ({ name, originalSize }) => {
      if (!wanted(name, originalSize)) return false;
      total += originalSize;
      if (total > LARGEST_FILE) throw new Error('it is too large');
      return true;
    },
  });
  return new Map(Object.entries(entries).map(([name, bytes]) => [name, toBuffer(bytes)]));
}

function parse(log: Buffer): TraceEvent[] {
  const lines = log.toString().split('\n').filter(Boolean);
  try {
    return lines.map((line) => JSON.parse(line) as TraceEvent);
  } catch {
    // The parser's own message quotes the line.
    throw new Error('it is damaged');
  }
}

function toBuffer({ buffer, byteOffset, byteLength }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}
