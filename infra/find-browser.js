import { accessSync, constants, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';

const COMMANDS = ['google-chrome-stable', 'google-chrome', 'chromium', 'microsoft-edge-stable', 'microsoft-edge'];

/**
 * The path of the browser to use, or undefined when there is none. A configured one is never replaced by another.
 * @param {string} [configured] BROWSER_PATH: a path, or a command on the PATH
 * @returns {string | undefined}
 */
export function findBrowser(configured) {
  if (configured) return isProgram(configured) ? resolve(configured) : findProgram(configured);
  return (
    browserPlaces(process.platform, process.env).find(isProgram) ??
    [playwrightsOwn()].find(isProgram) ??
    // Last, because on Ubuntu this is a snap, which cannot see the attempt's temp folder.
    findProgram('chromium-browser')
  );
}

/**
 * @param {string} command
 * @returns {string | undefined}
 */
export function findProgram(command) {
  return onPath(command, process.env).find(isProgram);
}

/**
 * Where Chrome, Chromium and Edge are installed, the preferred one first.
 * @param {NodeJS.Platform} platform
 * @param {NodeJS.ProcessEnv} env
 * @returns {string[]}
 */
export function browserPlaces(platform, env) {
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

/**
 * @param {string} command
 * @param {NodeJS.ProcessEnv} env
 */
function onPath(command, env) {
  return (env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => join(folder, command));
}

/** Where `playwright install chromium` puts it. Loaded only when the system has no browser. */
function playwrightsOwn() {
  try {
    /** @type {(name: '@playwright/test') => typeof import('@playwright/test')} */
    const load = createRequire(import.meta.url);
    return load('@playwright/test').chromium.executablePath();
  } catch {
    return '';
  }
}

/** @param {string} path */
function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
