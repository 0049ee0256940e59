import type { Locator } from '@playwright/test';
import type { Login } from './choose/login.js';
import { locate, type View } from './look.js';
import type { Control } from './observe.js';
import { attempt, type Scene } from './scene.js';

export type Box = 'username' | 'password' | 'code';

/**
 * Focuses a field, and types once a second look shows that it has the focus and is the right kind of box: focus may
 * swap a box or unlock it, and a dialog may take the focus away. False when nothing was typed.
 */
export async function typeInto(scene: Scene, start: Login<View>, box: Box, value: string): Promise<boolean> {
  let login: Login<View> | undefined = start;
  for (const approach of ['focus', 'click', 'focus', 'give up']) {
    const field = login?.[box];
    if (!login || !field) break;
    const input = locate(login.frame, field);
    if (field.focused && !field.readOnly && (box !== 'password' || field.kind === 'password')) {
      return attempt(() => fill(scene, input, value));
    }
    if (approach === 'give up' || (approach === 'click' && field.covered)) break;
    // Forced, because a floating label may lie on the field.
    await attempt(() =>
      approach === 'click' ? input.click({ ...scene.timeout(), force: true }) : input.focus(scene.timeout()),
    );
    login = await scene.login();
  }
  return false;
}

/** For a button that waits for a printable key, or for the field to be left. The value then replaces that key. */
export async function retypeWithKeys(scene: Scene, input: Locator, value: string): Promise<void> {
  await attempt(async () => {
    await input.clear(scene.timeout());
    await input.press('1', scene.timeout());
    await fill(scene, input, value);
    await input.blur(scene.timeout());
  });
}

/** Whether a field still has what was typed. A mask may add spaces or signs to a username. */
export function holds(field: Control, value: string): boolean {
  const wanted = field.maxLength > 0 ? value.slice(0, field.maxLength) : value;
  if (field.kind === 'password') return field.value.length === wanted.length;
  const bare = (text: string) => text.toLowerCase().replace(/[\s()+./-]/g, '');
  return bare(field.value) === bare(wanted);
}

// The value goes in whole, so that a trace can be scrubbed of it. The key is for pages that listen only for keys.
async function fill(scene: Scene, input: Locator, value: string): Promise<void> {
  await input.fill(value, scene.timeout());
  await input.page().keyboard.press('End');
}
