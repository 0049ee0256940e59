import { readFileSync } from 'node:fs';
import type * as z from 'zod';
import { replaceFile } from './replace-file.js';

/** Undefined when the text is not JSON, or not of that shape. */
export function parseJson<T>(text: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Undefined when the file is missing, unreadable or damaged. Where those must be told apart, use `parseJson`. */
export function readJsonFile<T>(file: string, schema: z.ZodType<T>): T | undefined {
  try {
    return parseJson(readFileSync(file, 'utf8'), schema);
  } catch {
    return undefined;
  }
}

/** Writes a private file whole, or throws and leaves the old one. */
export function writeJsonFile(file: string, value: unknown): void {
  replaceFile(file, JSON.stringify(value));
}
