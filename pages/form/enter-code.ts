import type { Request } from '@playwright/test';
import { until } from '../../common/wait.js';
import { chooseCode } from './choose/code.js';
import { locate } from './look.js';
import { holdsField } from './password-guard.js';
import { attempt, type Scene } from './scene.js';

const SELF_SENDING_MS = 1000;

/** Types a one-time code into one box or several, and sends it unless the page does. */
export async function enterCode(scene: Scene, code: string): Promise<void> {
  const prompt = chooseCode(await scene.look());
  const [first, ...rest] = prompt?.boxes.map((box) => locate(prompt.frame, box)) ?? [];
  if (!first) return;
  const options = scene.withoutWaiting(10_000);
  const { page } = scene;
  const requests: Request[] = [];
  const record = (request: Request) => requests.push(request);
  const isSent = () =>
    requests.some(
      (each) => holdsField(each, code) || (each.isNavigationRequest() && each.frame() === prompt?.frame.frame),
    );
  const waiting = async () => {
    const now = isSent() ? undefined : chooseCode(await scene.look());
    return !isSent() && now?.boxes.some((box) => box.value && !box.disabled) ? now : undefined;
  };

  page.on('request', record);
  await attempt(async () => {
    await first.clear(options);
    // Most rows of boxes move the focus themselves, and then the code stays in one piece in the trace.
    await first.pressSequentially(code, options);
    if (rest.length > 0 && (await waiting())?.boxes.some((box) => !box.value)) {
      for (const [index, box] of [first, ...rest].entries()) await box.fill(code.charAt(index), options);
      await page.keyboard.press('End');
    }
    await until(async () => !(await waiting()), scene.timeLeft(SELF_SENDING_MS));
    const now = await waiting();
    if (now?.submit) await locate(now.frame, now.submit).click(options);
    else if (now) await (rest.at(-1) ?? first).press('Enter', options);
  }).finally(() => page.off('request', record));
}
