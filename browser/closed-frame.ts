import type { CDPSession, ElementHandle, Frame } from '@playwright/test';
import { ownCdpSession } from './internals/frame-session.js';

interface FrameTree {
  frame: { id: string; url: string; urlFragment?: string };
  childFrames?: FrameTree[];
}

interface FrameContent {
  /** The DevTools id of a checkbox that waits for a click. */
  checkbox?: number;
  text: string;
}

/** A frame in a closed shadow root. Locators cannot enter it, but the accessibility tree shows what a person sees. */
export class ClosedFrame {
  readonly #frame: Frame;
  #clicked = false;
  #element: ElementHandle | undefined;
  #devTools: { session: CDPSession; frameId?: string } | undefined;

  constructor(frame: Frame) {
    this.#frame = frame;
  }

  async element(): Promise<ElementHandle> {
    return (this.#element ??= await this.#frame.frameElement());
  }

  /** Shows nothing while the frame is between documents. */
  async read(): Promise<FrameContent> {
    try {
      const { session, frameId } = (this.#devTools ??= await attach(this.#frame));
      const { nodes } = await session.send('Accessibility.getFullAXTree', { frameId });
      const withRole = (role: string) => nodes.filter((node) => !node.ignored && node.role?.value === role);
      const checkbox = withRole('checkbox').find(
        ({ properties = [] }) =>
          !properties.some(({ name, value }) => /^(checked|disabled)$/.test(name) && String(value.value) === 'true'),
      );
      const text = withRole('StaticText').map((node) => String(node.name?.value));
      return { checkbox: checkbox?.backendDOMNodeId, text: text.join(' ') };
    } catch {
      void this.#devTools?.session.detach().catch(() => undefined);
      this.#devTools = undefined;
      return { text: '' };
    }
  }

  /** An ordinary mouse click on the checkbox, unless this frame has had one. False when it could not be reached. */
  async clickOnce(checkbox: number, timeout: number): Promise<boolean> {
    if (this.#clicked) return true;
    try {
      const element = await this.element();
      const { x, y } = await this.#middleOf(checkbox);
      // Sites shrink the widget with a CSS transform to fit a narrow form.
      const scale = await element.evaluate(
        (iframe: HTMLElement) => iframe.getBoundingClientRect().width / iframe.offsetWidth,
      );
      // Not `element.click`: it may press again, and even its trial press reaches a frame.
      await element.hover({ position: { x: x * scale, y: y * scale }, timeout });
      this.#clicked = true;
      const { mouse } = this.#frame.page();
      await mouse.down();
      await mouse.up();
    } catch {
      // The next look shows what became of the widget.
    }
    return this.#clicked;
  }

  async #middleOf(backendNodeId: number): Promise<{ x: number; y: number }> {
    const { session } = (this.#devTools ??= await attach(this.#frame));
    const { object } = await session.send('DOM.resolveNode', { backendNodeId });
    const { result } = await session.send('Runtime.callFunctionOn', {
      objectId: object.objectId,
      functionDeclaration: middleInFrame.toString(),
      returnByValue: true,
    });
    return result.value as { x: number; y: number };
  }
}

/** Runs in the frame. A checkbox that is drawn by its label has no size of its own. */
function middleInFrame(this: Element) {
  const own = this.getBoundingClientRect();
  const box = own.width > 2 ? own : ((this as Partial<HTMLInputElement>).labels?.[0] ?? this).getBoundingClientRect();
  return { x: box.x + Math.min(box.width, box.height) / 2, y: box.y + box.height / 2 };
}

/** Only a frame in a process of its own has a session. Any other is reached by id, through an ancestor's. */
async function attach(frame: Frame): Promise<{ session: CDPSession; frameId?: string }> {
  const page = frame.page();
  for (let owner: Frame | null = frame; owner; owner = owner.parentFrame()) {
    const session = await ownCdpSession(owner);
    if (!session) continue;
    if (owner === frame) return { session };
    const { frameTree } = await session.send('Page.getFrameTree');
    const twins = page.frames().filter((other) => other.url() === frame.url());
    const frameId = idsOf(frameTree, frame.url())[twins.indexOf(frame)];
    if (frameId && frame.url().startsWith('http')) return { session, frameId };
    await session.detach();
    break;
  }
  throw new Error('The frame has no document yet');
}

function idsOf({ frame, childFrames = [] }: FrameTree, url: string): string[] {
  const own = frame.url + (frame.urlFragment ?? '') === url ? [frame.id] : [];
  return [...own, ...childFrames.flatMap((child) => idsOf(child, url))];
}
