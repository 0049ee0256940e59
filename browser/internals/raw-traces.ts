import type { TestInfo } from '@playwright/test';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Makes a worker record its traces in the folder that `makeFolder` gives, and not below the project's output folder.
 * Does nothing once recording has begun, as it has under --ui, which reads them live.
 */
export function moveRawTraces(info: TestInfo, makeFolder: () => string): void {
  const traces = join((info as TestInfo & { artifactsDir(): string }).artifactsDir(), 'traces');
  if (!existsSync(traces)) symlinkSync(makeFolder(), traces, 'junction');
}
