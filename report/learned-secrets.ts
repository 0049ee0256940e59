import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Secrets } from '../common/secrets.js';
import { loadGeneralSettings } from '../common/settings/load.js';
import { secretValues } from '../common/settings/secret-values.js';

// Reporters run in another process than the flow. What the flow learns reaches them in a private file,
// which lies beside the raw trace and goes with it. An attachment would show up in every reporter's output.
const FILE = '.learned-secrets';

/** In the worker. Synchronous, so that the reporters know a secret before any output that holds it. */
export function shareSecret(outputDir: string, value: string): void {
  appendFileSync(join(outputDir, FILE), `${JSON.stringify(value)}\n`, { mode: 0o600 });
}

/** In a reporter: the settings' secrets, and all that the workers have learned so far. */
export class LearnedSecrets {
  readonly #secrets = new Secrets(secretValues(loadGeneralSettings()));
  readonly #file: string | undefined;

  constructor(outputDir?: string) {
    this.#file = outputDir && join(outputDir, FILE);
  }

  current(): Secrets {
    const lines = this.#file && existsSync(this.#file) ? readFileSync(this.#file, 'utf8').split('\n').slice(0, -1) : [];
    for (const line of lines) this.#secrets.add(JSON.parse(line) as string);
    return this.#secrets;
  }

  removeFile(): void {
    this.current();
    if (this.#file) rmSync(this.#file, { force: true });
  }
}
