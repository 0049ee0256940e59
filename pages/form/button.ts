import { until, within } from '../../common/wait.js';
import type { Login } from './choose/login.js';
import { FAILURES } from './failures.js';
import type { Filler } from './filler.js';
import { locate, type View } from './look.js';
import { attempt, type Scene } from './scene.js';
import type { SearchParts } from './search.js';

export interface ReadyForm {
  login: Login<View>;
  /** Clicks the button once, or presses Enter, without waiting for the answer. */
  press(): Promise<void>;
}

const SCRIPTS_MS = 15_000;
const REQUESTS_MS = 1500;
const DISABLED_MS = 6000;
const CLICK_MS = 15_000;
const BLOCKED_MS = 3000;

/** Waits until the form's button can be pressed and its fields hold their values. Undefined when the form has gone. */
export async function readyToPress(scene: Scene, filler: Filler, parts: SearchParts): Promise<ReadyForm | undefined> {
  let login = await filler.complete();
  if (!login) return undefined;
  await awaitScripts(scene, login.frame);
  if (login.submit?.disabled) {
    await enable(scene, filler, login, parts);
    login = await filler.complete();
  }
  let clickable = await isClickable(scene, login);
  while (login?.submit && !clickable && (await scene.clearWay())) {
    login = await filler.complete();
    clickable = await isClickable(scene, login);
  }

  // Last, so that as little as possible can happen between this look and the click.
  const final = await filler.complete();
  const field = final?.password && !final.password.disabled ? final.password : final?.username;
  if (!final || !field) return undefined;
  const button = final.submit && locate(final.frame, final.submit);
  const press = () => {
    const options = scene.withoutWaiting(CLICK_MS);
    if (!button) return locate(final.frame, field).press('Enter', options);
    return clickable ? button.click(options) : button.dispatchEvent('click', {}, options);
  };
  return {
    login: final,
    async press() {
      const pressing = attempt(press);
      // A wall that arrives at the last moment keeps the click waiting.
      if ((await within(BLOCKED_MS, pressing)) === undefined) await Promise.all([pressing, scene.clearWay()]);
    },
  };
}

async function isClickable(scene: Scene, login: Login<View> | undefined): Promise<boolean> {
  if (!login?.submit || login.submit.covered) return false;
  const button = locate(login.frame, login.submit);
  // Not a trial click, whose events are real and reach a listener that the page added first.
  return attempt(() => button.hover({ timeout: scene.timeLeft(3000) }));
}

/** A script that is still on its way may be the one that handles the button. */
async function awaitScripts(scene: Scene, { frame, loading }: View): Promise<void> {
  if (loading) await attempt(() => frame.waitForLoadState('domcontentloaded', { timeout: scene.timeLeft(SCRIPTS_MS) }));
  await until(() => scene.quietMs > 0, scene.timeLeft(loading ? SCRIPTS_MS : REQUESTS_MS));
}

async function enable(scene: Scene, filler: Filler, login: Login<View>, parts: SearchParts): Promise<void> {
  const isEnabled = async () => filler.sent || !(await scene.login())?.submit?.disabled;
  if (await isEnabled()) return;
  await filler.retype(login);
  if (await isEnabled()) return;
  // A human check may hold the button, and may be slow to appear.
  for (let round = 0; round < 2; round++) {
    await parts.beforeNext();
    await filler.complete();
    if (await until(isEnabled, scene.timeLeft(DISABLED_MS))) return;
  }
  parts.journal.fail(FAILURES.buttonDisabled);
}
