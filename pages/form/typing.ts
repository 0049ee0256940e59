import { errors, type Locator } from '@playwright/test';
import { chooseLogin, type Login } from './choose/login.js';
import { locate, type View } from './look.js';
import type { Control } from './observe.js';
import { isGone, type Scene } from './scene.js';

const ACTION_MS = 5000;

/**
 * Focuses a field, and types once a second look shows that it has the focus and is the right kind of box: focus may
 * swap a box or unlock it, and a dialog may take the focus away. False when nothing was typed.
 */
export async function typeInto(
  scene: Scene,
  login: Login<View>,
  role: 'username' | 'password' | 'code',
  value: string,
): Promise<boolean> {
  const options = { timeout: scene.timeLeft(ACTION_MS) };
  const isReady = (field: Control) =>
    field.focused && !field.readOnly && (role !== 'password' || field.kind === 'password');
  const approaches = [(box: Locator) => box.focus(options), (box: Locator) => box.click({ ...options, force: true })];
  let current: Login<View> | undefined = login;
  return attempt(async () => {
    for (const approach of [...approaches, undefined]) {
      const field = current?.[role];
      if (!current || !field) return false;
      const box = locate(current.frame, field);
      if (isReady(field)) return fill(box, value, options).then(() => true);
      if (!approach || (field.covered && approach === approaches[1])) return false;
      await approach(box);
      current = chooseLogin(await scene.look());
    }
    return false;
  });
}

/** For a button that waits for a printable key, or for the field to be left. The key is gone before the value goes in. */
export async function retypeWithKeys(scene: Scene, box: Locator, value: string): Promise<void> {
  const options = { timeout: scene.timeLeft(ACTION_MS) };
  await attempt(async () => {
    await box.clear(options);
    await box.press('1', options);
    await fill(box, value, options);
    await box.blur(options);
    return true;
  });
}

/** Whether a field still has what was typed. A mask may add spaces or signs to a username. */
export function holds(field: Control, value: string): boolean {
  const wanted = field.maxLength > 0 ? value.slice(0, field.maxLength) : value;
  if (field.kind === 'password') return field.value.length === wanted.length;
  const bare = (text: string) => text.toLowerCase().replace(/[\s()+./-]/g, '');
  return bare(field.value) === bare(wanted);
}

/** False when the page changed under the action, so that the caller looks again. */
export async function attempt(act: () => Promise<boolean>): Promise<boolean> {
  try {
    return await act();
  } catch (error) {
    if (error instanceof errors.TimeoutError || isGone(error)) return false;
    throw error;
  }
}

// The value goes in whole, so that a trace can be scrubbed of it. The key is for pages that listen only for keys.
async function fill(box: Locator, value: string, options: { timeout: number }): Promise<void> {
  await box.fill(value, options);
  await box.page().keyboard.press('End');
}
