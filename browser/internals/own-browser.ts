import { createRequire } from 'node:module';

interface PlaywrightCore {
  registry: { registry: { findExecutable(name: string): object | undefined } };
}

/**
 * Makes this process take the browser at `path` for Playwright's own download of Chromium. The window of --ui has no
 * option for it.
 */
export function useAsOwnChromium(path: string): void {
  const fromPlaywright = ['@playwright/test', 'playwright'].reduce(
    (from, name) => createRequire(from.resolve(name)),
    createRequire(import.meta.url),
  );
  const chromium = (
    fromPlaywright('playwright-core/lib/coreBundle') as PlaywrightCore
  ).registry.registry.findExecutable('chromium');
  if (!chromium || !('executablePathOrDie' in chromium)) throw new Error("Playwright's list of browsers has changed.");
  // With no directory, Playwright does not look there for missing libraries.
  Object.assign(chromium, { executablePath: () => path, executablePathOrDie: () => path, directory: undefined });
}
