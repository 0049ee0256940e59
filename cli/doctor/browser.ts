import { chromium } from '@playwright/test';
import { SECOND } from '../../common/duration.js';
import type { GeneralSettings } from '../../common/settings/schema.js';
import { launchChrome, NoBrowserError } from '../../browser/launch.js';
import { findDisplay, type Display } from '../../system/display.js';
import { findBrowser } from '../../browser/find-browser.js';
import { findProgram } from '../../system/find-program.js';
import type { Finding } from './finding.js';

/** Really starts the browser: one that is there may still lack a library or its screen. */
export async function checkBrowser(settings: GeneralSettings): Promise<Finding[]> {
  if (settings.BROWSER_CDP_URL) return [await checkRunningChrome(settings.BROWSER_CDP_URL)];
  const display = settings.BROWSER_HEADLESS ? undefined : findDisplay();
  const headed = display !== undefined && display.kind !== 'none';
  const first = await checkLaunch(settings, headed);
  // A browser that starts only without a window puts the blame on the display.
  const browser = headed && first.state === 'problem' ? await checkLaunch(settings, false) : first;
  const screen: Finding =
    browser.state === first.state
      ? describeDisplay(display)
      : {
          subject: 'display',
          state: 'problem',
          text: 'The browser cannot open a window. Correct DISPLAY, or unset it to use Xvfb, or set BROWSER_HEADLESS=true.',
        };
  return [browser, screen, ...checkLiveView(settings)];
}

async function checkLaunch({ BROWSER_PATH: path }: GeneralSettings, headed: boolean): Promise<Finding> {
  const subject = 'browser';
  try {
    const browser = await launchChrome({ path, headless: !headed, stealth: false });
    const version = browser.version();
    await browser.close();
    return { subject, state: 'ok', text: `${findBrowser(path)} starts, version ${version}` };
  } catch (error) {
    if (error instanceof NoBrowserError) return { subject, state: 'problem', text: error.message };
    const library = /error while loading shared libraries: ([^:]+)/.exec(String(error))?.[1];
    const fix = library
      ? `It lacks ${library}; run "npx playwright install-deps chromium".`
      : 'Reinstall it, or set BROWSER_PATH to a Chrome, Chromium or Edge that works.';
    return { subject, state: 'problem', text: `${findBrowser(path)} does not start. ${fix}` };
  }
}

async function checkRunningChrome(address: string): Promise<Finding> {
  const subject = 'browser';
  try {
    const browser = await chromium.connectOverCDP(address, { noDefaults: true, timeout: 15 * SECOND });
    const version = browser.version();
    await browser.close();
    return { subject, state: 'ok', text: `BROWSER_CDP_URL answers, version ${version}; it needs no display here` };
  } catch {
    const fix = 'Start it with --remote-debugging-port and a --user-data-dir of its own, or remove the setting.';
    return { subject, state: 'problem', text: `No Chrome answers at BROWSER_CDP_URL. ${fix}` };
  }
}

function describeDisplay(display: Display | undefined): Finding {
  const subject = 'display';
  if (!display) return { subject, state: 'ok', text: 'none is needed with BROWSER_HEADLESS=true' };
  if (display.kind === 'none') return { subject, state: 'problem', text: display.problem };
  return {
    subject,
    state: 'ok',
    text: display.kind === 'xvfb' ? 'Xvfb is started for each attempt' : "this machine's screen",
  };
}

function checkLiveView({ LIVE_VIEW }: GeneralSettings): Finding[] {
  if (!LIVE_VIEW || findProgram('x11vnc')) return [];
  const text = 'x11vnc was not found. Install it (sudo apt-get install x11vnc), or set LIVE_VIEW=false.';
  return [{ subject: 'live view', state: 'problem', text }];
}
