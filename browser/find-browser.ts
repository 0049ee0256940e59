import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { findProgram, isProgram, onPath } from '../system/find-program.js';

const COMMANDS = ['google-chrome-stable', 'google-chrome', 'chromium', 'microsoft-edge-stable', 'microsoft-edge'];

/** The path of the browser to use. `configured` is a path or a command, and is never replaced by another browser. */
export function findBrowser(configured?: string): string | undefined {
  if (configured) return isProgram(configured) ? resolve(configured) : findProgram(configured);
  return (
    browserPlaces(process.platform, process.env).find(isProgram) ??
    [playwrightsOwn()].find(isProgram) ??
    // Last, because on Ubuntu this is a snap, which cannot see the attempt's temp folder.
    findProgram('chromium-browser')
  );
}

/** Where Chrome, Chromium and Edge are installed, the preferred one first. */
export function browserPlaces(platform: NodeJS.Platform, env: NodeJS.ProcessEnv): string[] {
  if (platform === 'darwin') {
    return ['Google Chrome', 'Chromium', 'Microsoft Edge'].flatMap((name) =>
      ['', homedir()].map((home) => `${home}/Applications/${name}.app/Contents/MacOS/${name}`),
    );
  }
  if (platform === 'win32') {
    const roots = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA].filter((root) => root !== undefined);
    return [
      'Google\\Chrome\\Application\\chrome.exe',
      'Chromium\\Application\\chrome.exe',
      'Microsoft\\Edge\\Application\\msedge.exe',
    ].flatMap((program) => roots.map((root) => `${root}\\${program}`));
  }
  return [
    ...COMMANDS.flatMap((name) => onPath(name, env)),
    '/opt/google/chrome/chrome',
    '/opt/microsoft/msedge/msedge',
  ];
}

/** Where `playwright install chromium` puts it. Playwright is slow to load, and set-up seldom needs it. */
function playwrightsOwn(): string {
  try {
    const playwright = createRequire(import.meta.url)('@playwright/test') as typeof import('@playwright/test');
    return playwright.chromium.executablePath();
  } catch {
    return '';
  }
}
