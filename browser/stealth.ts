import { chromium, type BrowserType } from '@playwright/test';
import { addExtra } from 'playwright-extra';
import stealth from 'puppeteer-extra-plugin-stealth';

const TURNED_OFF = [
  // These report another browser than the real one. Workers and other sites' frames still see the real one,
  // and Turnstile takes the mismatch for a final error.
  'user-agent-override',
  'webgl.vendor',
  'navigator.hardwareConcurrency',
  'navigator.languages',
  'navigator.permissions',
  'navigator.vendor',
  'media.codecs',
  'chrome.runtime',
  // This empties a frame whose srcdoc is set by script.
  'iframe.contentWindow',
];

/** Chromium with those of the stealth plugin's evasions that leave the browser consistent about itself. */
export function stealthChromium(): Pick<BrowserType, 'launch'> {
  const plugin = stealth();
  for (const evasion of TURNED_OFF) plugin.enabledEvasions.delete(evasion);
  const launcher = addExtra(chromium).use(plugin);
  const { plugins } = launcher;
  const warn = plugins.onPluginError.bind(plugins);
  plugins.onPluginError = (source, method, error) => {
    // A page may close while the plugin is still setting it up.
    if (!error.message.includes('closed')) warn(source, method, error);
  };
  return launcher;
}
