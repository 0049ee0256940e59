import type { Locator, Page } from '@playwright/test';
import { chooseCode } from './choose/code.js';
import { isShown } from './choose/control.js';
import { chooseLogin, loginAt } from './choose/login.js';
import { locate, look, type View } from './look.js';
import type { Control } from './observe.js';
import { selectorPins, type Selectors } from './selectors.js';
import { NEW_OR_AGAIN } from './words/fields.js';

export interface Field {
  locator: Locator;
  /** The name attribute. */
  name: string;
}

/** With no password, it is the first step of a login that asks for the username first. */
export interface FoundForm {
  username?: Field;
  password?: Field;
  submit?: Field;
}

export interface CodePrompt {
  /** One box, or one for each digit. */
  boxes: Locator[];
  submit?: Locator;
  /** What the page says around it. */
  text: string;
}

/** One look for a visible login form, and for a form that asks for a one-time code. */
export async function findForms(
  page: Page,
  settings: Selectors = {},
): Promise<{ login?: FoundForm; code?: CodePrompt }> {
  const pins = selectorPins(page, settings);
  const pinned = look(page, pins);
  // The user's selectors are for the login form, and must not claim the box for the code.
  const [forLogin, forCode] = await Promise.all([pinned, pins.length > 0 ? look(page) : pinned]);
  return { login: loginIn(forLogin), code: codePromptIn(forCode) };
}

function loginIn(views: View[]): FoundForm | undefined {
  const login = chooseLogin(views);
  if (!login) return undefined;
  const { frame, username, password, submit, evidence } = login;
  // A broad selector also matches the form that changes the password, once signed in.
  const isNew = (each: Control) =>
    each.kind === 'password' && isShown(each) && NEW_OR_AGAIN.in(each.label, each.name, each.autocomplete);
  if (evidence < 0 && !username?.pin && frame.controls.some(isNew)) return undefined;
  const field = (control?: Control) => control && { locator: locate(frame, control), name: control.name };
  return { username: field(username), password: field(password), submit: field(submit) };
}

function codePromptIn(views: View[]): CodePrompt | undefined {
  const prompt = chooseCode(views);
  if (!prompt) return undefined;
  const { frame, boxes, submit, text } = prompt;
  return { boxes: boxes.map((box) => locate(frame, box)), submit: submit && locate(frame, submit), text };
}

/** True only for a visible password input, in a form that does not read as a sign-up, a reset or a change. */
export async function isLoginPassword(locator: Locator): Promise<boolean> {
  const views = await look(locator.page(), [{ pin: 'password', locator }]);
  const [match, ...more] = views.flatMap((view) =>
    view.controls.filter(({ pin }) => pin).map((control) => ({ view, control })),
  );
  if (!match || more.length > 0 || match.control.kind !== 'password' || !isShown(match.control)) return false;
  return loginAt(match.control, match.view)?.refuted === false;
}
