import { findProgram } from './find-browser.js';

/** Where a headed browser can open: on the screen that is there, on an Xvfb to be started, or nowhere. */
export type Display = { kind: 'desktop' } | { kind: 'xvfb'; path: string } | { kind: 'none'; problem: string };

export function findDisplay(env = process.env): Display {
  if (process.platform !== 'linux' || env.DISPLAY || env.WAYLAND_DISPLAY) return { kind: 'desktop' };
  const path = findProgram('Xvfb');
  if (path) return { kind: 'xvfb', path };
  return {
    kind: 'none',
    problem: 'There is no display and no Xvfb. Install it (sudo apt-get install xvfb), or set BROWSER_HEADLESS=true.',
  };
}
