import type { FullConfig } from '@playwright/test/reporter';
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

/** Where each HTML reporter of a run writes. Playwright does not tell, so this repeats its rules. */
export function htmlFolders({ reporter, configFile }: FullConfig): string[] {
  const configDir = configFile ? dirname(configFile) : process.cwd();
  const fromEnv = process.env.PLAYWRIGHT_HTML_OUTPUT_DIR || process.env.PLAYWRIGHT_HTML_REPORT;
  const options = reporter.flatMap(([name, given]) =>
    name === 'html' ? [given as { outputFolder?: string } | undefined] : [],
  );
  return options.map((given) => {
    if (fromEnv) return resolve(fromEnv);
    return given?.outputFolder
      ? resolve(configDir, given.outputFolder)
      : join(packageOf(configDir), 'playwright-report');
  });
}

function packageOf(folder: string): string {
  if (existsSync(join(folder, 'package.json'))) return folder;
  return dirname(folder) === folder ? process.cwd() : packageOf(dirname(folder));
}
