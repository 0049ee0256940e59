import type { BrowserContext, Locator, Page } from '@playwright/test';

/** What a person did, with the recorder's own choice of a locator. */
export type RecordedAction = { page: Page; selector: string; locator: Locator; elementId?: string } & (
  | { name: 'click' | 'check' | 'uncheck' }
  | { name: 'fill'; text: string }
  | { name: 'select'; options: string[] }
  | { name: 'press'; key: string }
);

interface RawAction {
  name: string;
  selector?: string;
  /** The element's number in the page's aria snapshot. */
  ref?: string;
  button?: string;
  clickCount?: number;
  /** Bits: 1 Alt, 2 Control, 4 Meta, 8 Shift. */
  modifiers?: number;
}
type Listener = (page: Page, action: RawAction) => void;
interface Recordable {
  _startRecording?(
    params: { language: string },
    sink: { actionAdded: Listener; actionUpdated: Listener },
  ): Promise<void>;
  _stopRecording(): Promise<void>;
}

const KNOWN = ['click', 'check', 'uncheck', 'fill', 'select', 'press'];

/**
 * Runs the recorder behind `playwright codegen` without its window, which would show what is typed, and without its
 * file. Each key that is typed gives a `fill` with the whole text so far. Gives the function that stops it.
 */
export async function startRecorder(
  context: BrowserContext,
  onAction: (action: RecordedAction) => void,
): Promise<() => Promise<void>> {
  const recordable = context as unknown as Recordable;
  if (!recordable._startRecording) throw new Error('This version of Playwright has no recorder that loginwatch knows.');
  const listener: Listener = (page, action) => {
    const { name, selector, ref, button = 'left', clickCount = 1, modifiers = 0 } = action;
    // The browser makes a click of its own, with a count of 0, when a key presses a button.
    if (!selector || !KNOWN.includes(name) || button !== 'left' || clickCount === 0 || modifiers & 7) return;
    onAction({ ...action, page, selector, locator: page.locator(selector), elementId: ref } as RecordedAction);
  };
  await context.addInitScript(releaseClicks);
  await recordable._startRecording({ language: 'javascript' }, { actionAdded: listener, actionUpdated: listener });
  return () => recordable._stopRecording();
}

/**
 * Runs in the page. The recorder keeps a click back in case a second follows, and loses it if the window closes
 * meanwhile, as a sign-in pop-up does. Any further action releases it.
 */
function releaseClicks(): void {
  const recorder = window as { __pw_recorderRecordAction?: (action: RawAction) => Promise<void> };
  const release = () => void recorder.__pw_recorderRecordAction?.({ name: 'hover', selector: 'html' });
  window.addEventListener('click', () => setTimeout(release), { capture: true });
}
