import { findBrowser } from '../../browser/find-browser.js';
import { findProgram } from '../../system/find-program.js';

/** The browser that a user gets. */
export const CHROME = findBrowser(process.env.BROWSER_PATH);

/** Chromium's build without windows costs half as much, so tests use it unless the window or the profile matters. */
export const HEADLESS_CHROME = findProgram('chromium-headless-shell') ?? CHROME;

/** What a child process gets unless it says otherwise. */
export const HEADLESS = { BROWSER_HEADLESS: 'true', BROWSER_PATH: HEADLESS_CHROME, BROWSER_STEALTH: 'false' };

/** For a child process that is to open Chrome as it does for a user. */
export const HEADED = { BROWSER_HEADLESS: '', BROWSER_PATH: process.env.BROWSER_PATH ?? '', BROWSER_STEALTH: '' };
