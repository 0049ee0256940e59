import type { Page } from '@playwright/test';
import { plainLine } from '../../common/plain-text.js';
import type { GeneralSettings } from '../../common/settings/schema.js';
import { UsageError } from '../../common/usage-error.js';
import { locatorFrom } from '../../browser/locators/recipe.js';
import { parseLocator } from '../../browser/locators/parse.js';
import type { Pins } from './look.js';

export const SELECTOR_SETTINGS = {
  username: 'LOGIN_USERNAME_SELECTOR',
  password: 'LOGIN_PASSWORD_SELECTOR',
  submit: 'LOGIN_SUBMIT_SELECTOR',
} as const;
export type Role = keyof typeof SELECTOR_SETTINGS;
export type Selectors = Pick<GeneralSettings, (typeof SELECTOR_SETTINGS)[Role]>;

// The last is for reading the answer, but a mistake in it should show before a password is sent.
const CHECKED = [...Object.values(SELECTOR_SETTINGS), 'LOGIN_SUCCESS_SELECTOR'] as const;

export function configuredRoles(settings: Selectors): Role[] {
  return (['username', 'password', 'submit'] as const).filter((role) => settings[SELECTOR_SETTINGS[role]]);
}

/** The user's selectors, in every frame. */
export function selectorPins(page: Page, settings: Selectors): Pins {
  const frames = page.frames().filter((frame) => frame.url());
  return configuredRoles(settings).flatMap((pin) => {
    const recipe = parseLocator(settings[SELECTOR_SETTINGS[pin]] ?? '');
    return frames.map((frame) => ({ pin, locator: locatorFrom(frame, recipe) }));
  });
}

/** Throws a UsageError for a selector that Playwright cannot read. One that matches nothing is fine. */
export async function checkSelectors(
  page: Page,
  settings: Pick<GeneralSettings, (typeof CHECKED)[number]>,
): Promise<void> {
  for (const name of CHECKED.filter((each) => settings[each])) {
    try {
      await locatorFrom(page, parseLocator(settings[name] ?? '')).count();
    } catch (error) {
      const [cause = ''] = (error as Error).message.replace(/^locator\.count: /, '').split('\n');
      if (/context was destroyed|navigat|closed|crashed/i.test(cause)) continue;
      throw new UsageError(
        `${name} is not valid: ${plainLine(cause, 160).replace(/\.$/, '')}. Use a selector such as #email, or a locator from "loginwatch inspect".`,
      );
    }
  }
}
