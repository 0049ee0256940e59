import { chromium, type BrowserType } from '@playwright/test';
import { addExtra } from 'playwright-extra';
import stealth from 'puppeteer-extra-plugin-stealth';

/** What the user agent evasion uses of a page. */
interface PluginPage {
  browser(): unknown;
  _client(): { send(method: string, params: object): Promise<unknown> };
}
interface Evasion {
  name: string;
  onPageCreated(page: PluginPage): Promise<void>;
}

/** Chromium with the stealth plugin's evasions as shipped. */
export function stealthChromium(): Pick<BrowserType, 'launch'> {
  const launcher = addExtra(chromium).use(stealth());
  const { plugins } = launcher;
  // This helper would only write a profile that Playwright never uses, and not always remove it.
  const name = 'user-preferences';
  plugins.setDependencyResolution(name, () => ({ name, _isPuppeteerExtraPlugin: true }));
  const warn = plugins.onPluginError.bind(plugins);
  plugins.onPluginError = (plugin, method, error) => {
    if (!error.message.includes('closed')) warn(plugin, method, error);
  };
  return {
    async launch(options) {
      const browser = await launcher.launch(options);
      // The evasions are loaded by the launch.
      (plugins.list as unknown as Evasion[]).filter(({ name }) => name.endsWith('user-agent-override')).forEach(guard);
      return browser;
    },
  };
}

/** This evasion does not await its command, so a page that closes at once would end the process. */
function guard(evasion: Evasion): void {
  const onPageCreated = evasion.onPageCreated.bind(evasion);
  // playwright-extra catches only what an async function throws.
  evasion.onPageCreated = async (page) => {
    await onPageCreated({
      browser: () => page.browser(),
      _client: () => ({
        send: (method, params) =>
          page
            ._client()
            .send(method, params)
            .catch(() => undefined),
      }),
    });
  };
}
