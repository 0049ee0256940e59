import type { Frame, Page } from '@playwright/test';
import { SECOND } from '../../common/duration.js';
import { unrecorded } from '../../browser/internals/unrecorded.js';
import { within } from '../../common/wait.js';
import { readDocument, type Act, type DocumentFacts, type WidgetFacts } from './read-document.js';
import type { DocumentSigns, Signs } from './signs.js';
import { findDeferral, mostPressing, stateWithoutWidget, widgetState, type Evidence, type State } from './state.js';
import { WidgetFrame } from './widget-frame.js';

const FRAME_ANSWER_MS = 3 * SECOND;
const PUZZLE_URL = /(re|h)captcha/i;

export interface Sighting {
  state: State;
  /** The document that holds the check, and how far its form has been filled in. */
  document?: DocumentSigns;
  filled?: number;
  act?: (act: Act) => Promise<unknown>;
  checkbox?: { widget: WidgetFrame; node: number };
  /** A puzzle's name, or Turnstile's error code. */
  detail?: string;
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Finds the human checks in a page, its frames and its popups. */
export class Lookout {
  readonly #page: Page;
  readonly #signs: Signs;
  readonly #widgets = new WeakMap<Frame, WidgetFrame>();
  readonly #deferrals = new WeakMap<DocumentSigns, { scripts: number; found: Evidence['deferral'] }>();

  constructor(page: Page, signs: Signs) {
    this.#page = page;
    this.#signs = signs;
  }

  /** One look, at the check that most needs seeing to. A document that is being replaced shows none. */
  async look(form: Evidence['form']): Promise<Sighting> {
    const hosts = this.#frames().filter((frame) => this.#mayHost(frame));
    const sightings = await Promise.all(hosts.map((host) => this.#lookIn(host, form).catch(() => [])));
    return mostPressing(sightings.flat()) ?? { state: 'none' };
  }

  async boxes(): Promise<Box[]> {
    const frames = this.#page.frames().filter((frame) => this.#signs.isWidget(frame) || isPuzzle(frame));
    const boxOf = async (frame: Frame) => (await frame.frameElement()).boundingBox();
    const boxes = await Promise.all(frames.map((frame) => boxOf(frame).catch(() => null)));
    return boxes.flatMap((box) => (box && box.width > 0 && box.height > 0 ? box : []));
  }

  #frames(): Frame[] {
    return this.#page
      .context()
      .pages()
      .flatMap((page) => page.frames());
  }

  #mayHost(frame: Frame): boolean {
    if (this.#signs.isWidget(frame) || isPuzzle(frame)) return false;
    if (frame === this.#page.mainFrame() || this.#signs.of(frame).turnstileScript) return true;
    return frame.childFrames().some((child) => this.#signs.isWidget(child) || isPuzzle(child));
  }

  #widgetsIn(host: Frame): WidgetFrame[] {
    const frames = host.childFrames().filter((frame) => !frame.isDetached() && this.#signs.isWidget(frame));
    return frames.map((frame) => {
      const widget = this.#widgets.get(frame) ?? new WidgetFrame(frame);
      this.#widgets.set(frame, widget);
      return widget;
    });
  }

  async #read(host: Frame, widgets: WidgetFrame[], act?: Act): Promise<DocumentFacts> {
    const iframes = await Promise.all(widgets.map((widget) => widget.element()));
    return unrecorded(host, () => host.evaluate(readDocument, { iframes, act }));
  }

  async #lookIn(host: Frame, form: Evidence['form']): Promise<Sighting[]> {
    const document = this.#signs.of(host);
    const frames = this.#widgetsIn(host);
    const { puzzle, widgets, expectsWidget, filled } = await this.#read(host, frames).catch(() => {
      // A widget that swaps its frame in the middle of a look is still there.
      frames.length = 0;
      return this.#read(host, frames);
    });
    const sightings = await Promise.all(widgets.map((one) => this.#sight(host, one, frames[one.iframe], form)));
    if (puzzle) sightings.push({ state: puzzle.solved ? 'passed' : 'puzzle', detail: puzzle.name });
    const script = document.turnstileScript;
    if ((script ?? expectsWidget) && form === 'unsent' && widgets.length + frames.length === 0) {
      sightings.push({ state: stateWithoutWidget(script, 'expected') });
    }
    const act = (what: Act) => this.#read(host, frames, what).catch(() => undefined);
    return sightings.map((sighting) => ({ ...sighting, document, filled, act }));
  }

  async #sight(
    host: Frame,
    facts: WidgetFacts,
    widget: WidgetFrame | undefined,
    form: Evidence['form'],
  ): Promise<Sighting> {
    if (facts.token === 'fresh') return { state: 'passed' };
    const { checkbox: node, text = '' } = (widget && (await within(FRAME_ANSWER_MS, widget.read()))) ?? {};
    const checkbox = widget && node !== undefined && facts.visible ? { widget, node } : undefined;
    const { errorCode } = this.#signs.of(host.page().mainFrame());
    const script = this.#signs.of(host).turnstileScript;
    const deferral = facts.rendered ? await this.#deferral(host) : undefined;
    const state = widgetState({ ...facts, hasCheckbox: !!checkbox, text, errorCode, script, deferral, form });
    return { state, checkbox, detail: errorCode };
  }

  async #deferral(host: Frame): Promise<Evidence['deferral']> {
    const signs = this.#signs.of(host);
    const scripts = signs.scripts.length;
    if (this.#deferrals.get(signs)?.scripts !== scripts) {
      const sources = [host.content(), ...signs.scripts.map((script) => script.text())];
      const texts = sources.map(async (source) => (await within(FRAME_ANSWER_MS, source.catch(String))) ?? '');
      this.#deferrals.set(signs, { scripts, found: findDeferral(await Promise.all(texts)) });
    }
    return this.#deferrals.get(signs)?.found;
  }
}

function isPuzzle(frame: Frame): boolean {
  return !!frame.parentFrame() && PUZZLE_URL.test(frame.url().replace(/[?#].*/, ''));
}
