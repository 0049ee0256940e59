import type { ElementHandle, Frame, Locator, Page } from '@playwright/test';
import { unrecorded } from '../../browser/internals/unrecorded.js';
import { within } from '../../common/wait.js';
import { observeDocument, type Control, type Observation, type Pin } from './observe.js';

export type View = Observation & { frame: Frame };
/** Locators that overrule detection. */
export type Pins = { pin: Pin; locator: Locator }[];

const CHILD_FRAME_MS = 5000;
const HUMAN_CHECK = /\/cdn-cgi\/challenge-platform\/|\/recaptcha\/|hcaptcha/;

/** Observes each visible frame once, the main one first. A frame that is navigating is left out. */
export async function look(page: Page, pins: Pins = []): Promise<View[]> {
  const pinned = (await Promise.all(pins.map(resolve))).flat();
  const views = await Promise.all(
    page.frames().map(async (frame) => {
      const own = pinned.filter((each) => each.frame === frame).map(({ pin, element }) => ({ pin, element }));
      const observe = async () => ({ ...(await unrecorded(frame, () => frame.evaluate(observeDocument, own))), frame });
      if (frame === page.mainFrame()) return observe().catch(() => undefined);
      // A frame with no address has no document yet, and would keep us waiting for one.
      if (!frame.url() || HUMAN_CHECK.test(frame.url())) return undefined;
      const ifOnScreen = async () => {
        const view = await observe();
        return view.controls.length > 0 && (await isOnScreen(frame)) ? view : undefined;
      };
      return within(
        CHILD_FRAME_MS,
        ifOnScreen().catch(() => undefined),
      );
    }),
  );
  await Promise.all(pinned.map(({ element }) => element.dispose()));
  return views.filter((view) => view !== undefined);
}

export function locate({ frame }: View, control: Control): Locator {
  return frame.locator(control.selector);
}

async function resolve({
  pin,
  locator,
}: Pins[number]): Promise<{ pin: Pin; element: ElementHandle; frame: Frame | null }[]> {
  const find = async () => {
    const elements = await locator.filter({ visible: true }).elementHandles();
    return Promise.all(elements.map(async (element) => ({ pin, element, frame: await element.ownerFrame() })));
  };
  return find().catch(() => []);
}

async function isOnScreen(frame: Frame): Promise<boolean> {
  const element = await frame.frameElement();
  const [visible, box] = await Promise.all([element.isVisible(), element.boundingBox()]);
  await element.dispose();
  return visible && !!box && box.width > 20 && box.height > 20 && box.x + box.width > 0;
}
