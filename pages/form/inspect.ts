import type { Page } from '@playwright/test';
import { plainLine } from '../../common/plain-text.js';
import { stableLocator } from '../../browser/locators/stable.js';
import { Traffic } from '../answer/traffic.js';
import { Journal } from '../journal.js';
import { until, within } from '../../common/wait.js';
import { chooseLogin } from './choose/login.js';
import { chooseOpeners } from './choose/opener.js';
import { hasSettled, isCalm } from './choose/patience.js';
import { locate, type View } from './look.js';
import type { Control } from './observe.js';
import { Scene } from './scene.js';
import type { Selectors } from './selectors.js';

export interface InspectedField {
  /** The name attribute. */
  name: string | null;
  /** Playwright code that matches only this element. */
  locator: string;
}

export interface Inspection {
  url: string;
  found: boolean;
  username: InspectedField | null;
  password: InspectedField | null;
  submit: InspectedField | null;
  /** With no form in sight, what an attempt would press to get to one. */
  opener?: InspectedField;
  /** Why the page could not be read. */
  error?: string;
}

const PAGE_MS = 30_000;

/** The fields that an attempt would use on the page as it loads. Types and clicks nothing. */
export async function inspectUrl(page: Page, url: string, selectors: Selectors = {}): Promise<Inspection> {
  const nothing = { url, found: false, username: null, password: null, submit: null };
  if (!URL.canParse(url)) return { ...nothing, error: 'That is not a URL.' };
  try {
    const result = await within(2 * PAGE_MS, inspect(page, url, selectors));
    return { ...nothing, ...(result ?? { error: 'The page does not respond.' }) };
  } catch (error) {
    const [cause = ''] = (error as Error).message.split('\n');
    return { ...nothing, error: plainLine(/net::\w+/.exec(cause)?.[0] ?? cause.replace(/^page\.goto: /, '')) };
  }
}

async function inspect(page: Page, url: string, selectors: Selectors): Promise<Partial<Inspection>> {
  const scene = new Scene(page, new Traffic(page), selectors, new Journal(() => undefined, PAGE_MS));
  const response = await page.goto(url, { waitUntil: 'commit', timeout: PAGE_MS });
  const status = response?.status() ?? 200;
  // A policy that allows no script leaves nothing to wait for.
  const policy = response?.headers()['content-security-policy'] ?? '';
  const inert = (/script-src[^;]*/.exec(policy) ?? /default-src[^;]*/.exec(policy))?.[0].trim().endsWith("-src 'none'");
  await page.waitForLoadState('domcontentloaded', { timeout: scene.timeLeft(10_000) }).catch(() => undefined);

  let views: View[] = [];
  await until(async () => {
    views = await scene.look();
    if (chooseLogin(views)) return true;
    if (inert) return views[0]?.loading === false;
    const isHopeless = status >= 400 || chooseOpeners(views).length > 0;
    return hasSettled(views, scene) || (isHopeless && isCalm(views, scene, 2000));
  }, scene.timeLeft());

  const login = chooseLogin(views);
  if (!login) {
    const [opener] = chooseOpeners(views);
    const error = status >= 400 ? `The page answered with status ${status}.` : undefined;
    return { opener: opener && (await describe(opener.frame, opener.control)), error };
  }
  const field = async (control?: Control) => (control ? describe(login.frame, control) : null);
  return {
    found: true,
    username: await field(login.username),
    password: await field(login.password),
    submit: await field(login.submit),
  };
}

async function describe(view: View, control: Control): Promise<InspectedField> {
  const element = await locate(view, control).first().elementHandle({ timeout: 10_000 });
  const { code } = await stableLocator(view.frame.page(), element);
  return { name: control.name || null, locator: code };
}
