import type { Page } from '@playwright/test';
import type { Settings } from '../../common/settings/schema.js';
import { locatorFrom } from '../../browser/locators/recipe.js';
import { parseLocator } from '../../browser/locators/parse.js';
import type { Sight } from './sight.js';
import { includesText } from './words/phrases.js';

/** Whether every LOGIN_SUCCESS_ setting holds; undefined when none is set. */
export async function successHolds(page: Page, sight: Sight, settings: Settings): Promise<boolean | undefined> {
  const { LOGIN_SUCCESS_URL: url, LOGIN_SUCCESS_TEXT: text, LOGIN_SUCCESS_SELECTOR: selector } = settings;
  if (!url && !text && !selector) return undefined;
  if (url && !urlMatches(sight.url, url)) return false;
  if (text && !includesText(sight.lines.join(' '), text)) return false;
  if (!selector) return true;
  const counts = page.frames().map((frame) =>
    locatorFrom(frame, parseLocator(selector))
      .filter({ visible: true })
      .count()
      .catch(() => 0),
  );
  return (await Promise.all(counts)).some(Boolean);
}

/** A part of the address, where `*` stands for anything. The query counts only if named: ?next=/home is not /home. */
export function urlMatches(url: string, pattern: string): boolean {
  const address = /[?=]/.test(pattern) ? url : url.replace(/\?[^#]*/g, '');
  const parts = pattern.split(/\*+/).map((part) => part.replace(/[^\w/]/g, '\\$&'));
  return new RegExp(parts.join('.*')).test(address);
}
