import type { Locator, Page } from '@playwright/test';
import { createHash } from 'node:crypto';
import type { ControlRole } from '../fallback.js';
import { isEntry, isOtherWayIn, isSearch, isShown } from '../form/choose/control.js';
import { chooseLogin } from '../form/choose/login.js';
import { isLoginPassword } from '../form/find.js';
import { locate, look, type View } from '../form/look.js';
import type { Control } from '../form/observe.js';
import { FORGOT, NEWSLETTER, SEARCH, SIGN_IN, SIGN_UP } from '../form/words/purposes.js';

export const DESCRIPTIONS: Record<ControlRole, string> = {
  opener: "the link, button or icon that opens the site's own login form",
  username: 'the username or email field of the login form',
  password: 'the password field of the login form',
  submit: 'the button that submits the login form, or goes on to its next step',
};

/**
 * Whether `locator` can play `role`, by the page's structure and whatever the model said. If it can, this gives what
 * the element is and says, by which a later attempt knows it again.
 */
export async function signatureIfFit(role: ControlRole, locator: Locator): Promise<string | undefined> {
  if ((await locator.count()) !== 1) return undefined;
  const views = await look(locator.page(), [{ pin: role, locator }]);
  const control = views.flatMap(({ controls }) => controls).find(({ pin }) => pin);
  if (!control || !isShown(control)) return undefined;
  const fits = role === 'password' ? await isLoginPassword(locator) : canPlay(role, control, views);
  return fits ? `${control.type} ${control.name} ${control.label}` : undefined;
}

/** False when no answer could fit, so that asking would be a waste. Vision sees only the viewport, so this scrolls. */
export async function bringIntoView(page: Page, role: ControlRole, timeout: number): Promise<boolean> {
  if (role === 'opener') return (await page.locator('body *').filter({ visible: true }).count()) > 0;
  const fields = (await look(page)).flatMap((view) =>
    view.controls
      .filter((each) => isEntry(each) && isShown(each) && !isSearch(each))
      .map((each) => ({ kind: each.kind, locator: locate(view, each) })),
  );
  for (const { locator } of fields.filter(({ kind }) => kind === 'password')) {
    if (await isLoginPassword(locator)) return reveal(locator, timeout);
  }
  const text = role === 'password' ? undefined : fields.find(({ kind }) => kind === 'text');
  return !!text && reveal(text.locator, timeout);
}

/** A digest of the kinds of things on the page, which a redesign changes, and a clock or a new advert does not. */
export async function outline(page: Page): Promise<string> {
  const kinds = await page.locator('body *').evaluateAll((elements) => {
    const shown = elements.filter((element) => element.checkVisibility());
    return [...new Set(shown.map((element) => `${element.localName} ${element.getAttribute('type') ?? ''}`))].sort();
  });
  const fields = (await look(page)).flatMap(({ controls }) => controls.filter(isEntry).filter(isShown));
  const facts = [new URL(page.url()).pathname, kinds, fields.map(({ kind }) => kind)];
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex').slice(0, 16);
}

function canPlay(role: Exclude<ControlRole, 'password'>, control: Control, views: View[]): boolean {
  const login = chooseLogin(views);
  if (role === 'username') {
    return control.kind === 'text' && !isSearch(control) && login?.username === control && !login.refuted;
  }
  if (isEntry(control) || control.kind === 'checkbox' || control.kind === 'other-field') return false;
  const isForSomethingElse = [SIGN_UP, FORGOT, NEWSLETTER, SEARCH].some((words) => words.in(control.label));
  if ((isForSomethingElse && !SIGN_IN.in(control.label)) || isOtherWayIn(control)) return false;
  // The button of another form would send that form.
  return role === 'opener' || !login || login.submit === control;
}

async function reveal(locator: Locator, timeout: number): Promise<true> {
  await locator.scrollIntoViewIfNeeded({ timeout });
  return true;
}
