import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { HOUR } from '../../common/duration.js';
import { replaceFile } from '../../common/replace-file.js';
import { recipeSchema } from '../../browser/locators/recipe.js';
import type { ControlRole } from '../fallback.js';

const VERSION = 1;
const KEPT = 200;
const KEPT_FOR_A_ROLE = 3;
const MISS_HOLDS_FOR = 6 * HOUR;

const controlSchema = z.object({ recipe: recipeSchema, code: z.string(), signature: z.string() });
const memorySchema = z.object({
  version: z.literal(VERSION),
  /** By site and role, newest first. A login in two steps has two buttons. */
  controls: z.record(z.string(), z.array(controlSchema)),
  /** When vision last found nothing, by site, role and the page's outline. */
  misses: z.record(z.string(), z.number()),
  /** By the digest of the screenshot and the question. */
  replies: z.record(z.string(), z.unknown()),
});

export type RememberedControl = z.infer<typeof controlSchema>;
type Saved = z.infer<typeof memorySchema>;
type Shelf = Exclude<keyof Saved, 'version'>;

/** What vision found out in earlier attempts. A file that cannot be read counts as empty: it only saves calls. */
export class Memory {
  readonly #file: string;
  readonly #site: string;

  readonly replies = {
    get: (digest: string): unknown => this.#read().replies[digest],
    set: (digest: string, reply: unknown) => this.#put('replies', digest, reply),
  };

  constructor(
    watchDir: string,
    loginUrl: string,
    private readonly warn: (text: string) => void,
  ) {
    const { origin, pathname } = new URL(loginUrl);
    this.#file = join(watchDir, 'vision-memory.json');
    this.#site = origin + pathname;
  }

  controls(role: ControlRole): RememberedControl[] {
    return this.#read().controls[`${this.#site} ${role}`] ?? [];
  }

  remember(role: ControlRole, control: RememberedControl): void {
    const others = this.controls(role).filter(({ code }) => code !== control.code);
    this.#put('controls', `${this.#site} ${role}`, [control, ...others].slice(0, KEPT_FOR_A_ROLE));
  }

  missedLately(role: ControlRole, outline: string): boolean {
    return Math.abs(Date.now() - (this.#read().misses[`${this.#site} ${role} ${outline}`] ?? 0)) < MISS_HOLDS_FOR;
  }

  noteMiss(role: ControlRole, outline: string): void {
    this.#put('misses', `${this.#site} ${role} ${outline}`, Date.now());
  }

  #read(): Saved {
    try {
      return memorySchema.parse(JSON.parse(readFileSync(this.#file, 'utf8')));
    } catch {
      return { version: VERSION, controls: {}, misses: {}, replies: {} };
    }
  }

  #put<Name extends Shelf>(shelf: Name, key: string, value: Saved[Name][string]): void {
    const saved = this.#read();
    const older = Object.entries(saved[shelf]).filter(([other]) => other !== key);
    const entries = Object.fromEntries([...older, [key, value] as const].slice(-KEPT));
    try {
      replaceFile(this.#file, JSON.stringify({ ...saved, [shelf]: entries }, null, 1));
    } catch (error) {
      this.warn(`What vision found could not be saved, so it will be asked again: ${String(error)}`);
    }
  }
}
