import type { ElementHandle, Frame, Locator, Page } from '@playwright/test';
import type { Recipe } from '../browser/locators/recipe.js';
import { stableLocator } from '../browser/locators/stable.js';
import { centre, contains, project, type Box, type Position } from '../browser/box.js';
import { framePlacement } from './frame-placement.js';
import { VisionError } from './vision-error.js';

/** What lies under a box on the screen. */
export interface Target {
  locator: Locator;
  /** The locator as code to paste. */
  code: string;
  recipe: Recipe;
  /** Set when the thing has no element of its own, and `locator` is the surface that it is drawn on. */
  point?: Point;
  /** Whether a click on `locator` reaches the thing, as it does on a canvas that is just one button. */
  isWhole: boolean;
}

type Options<Method extends 'click' | 'dblclick' | 'hover'> = Omit<
  NonNullable<Parameters<Locator[Method]>[0]>,
  'position'
>;

/** A place on a canvas or picture. It is kept relative to that surface, so it holds when the page scrolls. */
export class Point {
  constructor(
    readonly surface: Locator,
    readonly position: Position,
  ) {}

  click(options?: Options<'click'>): Promise<void> {
    return this.surface.click({ ...options, position: this.position });
  }

  dblclick(options?: Options<'dblclick'>): Promise<void> {
    return this.surface.dblclick({ ...options, position: this.position });
  }

  hover(options?: Options<'hover'>): Promise<void> {
    return this.surface.hover({ ...options, position: this.position });
  }
}

/** `box` is in CSS pixels of the page's viewport. */
export async function targetAt(page: Page, box: Box): Promise<Target> {
  const { element, inFrame } = await elementAt(page.mainFrame(), box);
  const stable = await stableLocator(page, element);
  const position = await element.evaluate(positionOnSurface, inFrame);
  if (!position) return { ...stable, isWhole: true };
  const surface = await element.boundingBox();
  return {
    ...stable,
    point: new Point(stable.locator, position),
    isWhole: !!surface && contains(box, centre(surface)),
  };
}

async function elementAt(frame: Frame, box: Box): Promise<{ element: ElementHandle<Element>; inFrame: Box }> {
  const placement = await framePlacement(frame);
  const inFrame = placement && project({ ...box, x: box.x - placement.x, y: box.y - placement.y }, 1 / placement.scale);
  const element = inFrame && (await frame.evaluateHandle(controlAt, centre(inFrame))).asElement();
  if (!element) throw new VisionError('not-found', 'The model pointed at a place where the page has nothing.');
  const child = await element.contentFrame();
  return child ? elementAt(child, box) : { element, inFrame };
}

/** In the page: the deepest element at a position, or the control that it is a part or the label of. */
function controlAt({ x, y }: Position): Element | null {
  const CONTROL =
    'a[href], button, input, select, textarea, summary, label, [contenteditable=true], [role=button], [role=link], ' +
    '[role=checkbox], [role=radio], [role=switch], [role=tab], [role=menuitem], [role=option], [role=textbox]';
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
  if (hit?.matches('canvas, iframe, frame')) return hit;
  for (let node = hit; node;) {
    if (node.matches(CONTROL)) {
      const field = node instanceof HTMLLabelElement ? node.control : null;
      // A label often stands in for a checkbox that is hidden.
      return field && !field.matches('[type=checkbox], [type=radio], [type=file]') ? field : node;
    }
    const parent = node.assignedSlot ?? node.parentNode;
    node = parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
  }
  return hit;
}

/** In the page: where the box's centre is in the element, if clicking the element's own centre would miss the thing. */
function positionOnSurface(element: Element, box: Box): Position | undefined {
  const own = element.getBoundingClientRect();
  const isControl = element.matches('a, button, input, select, textarea, label, [role], [contenteditable]');
  const hasWords = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  const isMuchLarger = own.width * own.height > 4 * box.width * box.height;
  const isSurface = element.matches('canvas, html, body') || (isMuchLarger && !isControl && !hasWords);
  if (!isSurface) return undefined;
  return {
    x: box.x + box.width / 2 - own.x - element.clientLeft,
    y: box.y + box.height / 2 - own.y - element.clientTop,
  };
}
