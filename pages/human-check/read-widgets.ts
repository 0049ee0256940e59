import type { Widget } from '../evidence/widget.js';

export interface DocumentWidgets {
  /** Those of some other form are left out. `iframe` says which of the given iframes is a widget's. */
  widgets: (Widget & { iframe?: number })[];
  /** The page has Turnstile's API, or a script that will fetch or call it. */
  expectsWidget: boolean;
  filled: number;
}

export type WidgetAct = 'reveal' | 'renew';

interface ReadOptions {
  /** The widgets' iframes. The page cannot find them itself in their closed shadow roots. */
  iframes: Node[];
  /** Also scroll to each widget that has no token, or ask for a new token for each expired one. */
  act?: WidgetAct;
  /** A request for clearance is under way, and the token that the API already has is not good until it ends. */
  isClearing: boolean;
}

type TurnstileApi = Partial<
  Record<'render' | 'getResponse' | 'isExpired' | 'reset', (widget?: Element | string) => unknown>
>;

/** Runs in the page, so it uses nothing outside itself. */
export function readWidgets({ iframes, act, isClearing }: ReadOptions): DocumentWidgets {
  const CONTAINER = '.cf-turnstile[data-sitekey]';
  const FIELD = '[name="cf-turnstile-response"]';
  const TYPED = 'input:is(:not([type]), [type=text], [type=email], [type=tel], [type=password])';
  const TURNSTILE_USE = /\/turnstile\/v\d+\/api\.js|\bturnstile\.render\(/;
  const api = (window as { turnstile?: TurnstileApi }).turnstile;
  const all = (selector: string, root: ParentNode = document) => [...root.querySelectorAll<HTMLInputElement>(selector)];
  const filled = all(TYPED).filter((input) => input.value);

  const isVisible = (element: Element) => {
    const { width, height, right, bottom } = element.getBoundingClientRect();
    const onPage = width > 20 && height > 20 && right + scrollX > 0 && bottom + scrollY > 0;
    return onPage && element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  };

  // A sign-up or newsletter form on the same page may have a check of its own.
  const isOurs = (element: Element) => {
    const form = element.closest('form');
    if (!form?.querySelector(TYPED)) return true;
    return filled.length > 0 ? filled.some((input) => form.contains(input)) : form.checkVisibility();
  };

  const readWidget = (anchor: Element, iframe?: Element): DocumentWidgets['widgets'][number] => {
    const container = anchor.closest('[data-sitekey]');
    const parent = anchor.parentElement;
    const wrapper = container ?? (parent && parent.childElementCount <= 2 && !parent.matches('form') ? parent : anchor);
    const name = container?.getAttribute('data-response-field-name');
    const named = name ? `[name="${CSS.escape(name)}"]` : FIELD;
    // An explicit render may have given the field any name, which leaves its place to know it by.
    const [field] = [named, 'input[type=hidden]:not([name*=srf i])']
      .flatMap((selector) => all(selector, wrapper))
      .concat(all(named, anchor.closest('form') ?? wrapper));
    // The API takes a widget's id or its container, and throws at anything else. With neither it means the only widget.
    const references = [container, anchor, parent, iframe?.id].flatMap((reference) => reference || []);
    const ask = (method: keyof TurnstileApi) =>
      [...references, ...(iframes.length > 1 ? [] : [undefined])].some((reference) => {
        try {
          return api?.[method]?.(reference);
        } catch {
          return false;
        }
      });
    const hasToken = !!field?.value || (!field?.matches(named) && !isClearing && ask('getResponse'));
    const token = ask('isExpired') ? 'expired' : hasToken ? 'fresh' : 'none';
    if (act === 'renew' && token === 'expired') ask('reset');
    if (act === 'reveal' && token !== 'fresh') anchor.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    return {
      kind: 'turnstile',
      filled: filled.length,
      iframe: iframe && iframes.indexOf(iframe),
      rendered: !!iframe || hasToken || (!!field && !!api),
      visible: !!iframe && isVisible(iframe),
      token,
      runsOnSubmit: container?.getAttribute('data-execution') === 'execute',
      neverRetries: container?.getAttribute('data-retry') === 'never',
    };
  };

  const framed = (iframes as Element[]).map((iframe) => {
    const root = iframe.getRootNode();
    return { anchor: root instanceof ShadowRoot ? root.host : iframe, iframe };
  });
  const containers = all(CONTAINER).filter((container) => !framed.some(({ anchor }) => container.contains(anchor)));
  const looseFields = framed.length + containers.length > 0 ? [] : all(FIELD);
  const widgets = [...framed, ...[...containers, ...looseFields].map((anchor) => ({ anchor, iframe: undefined }))]
    .filter(({ anchor }) => isOurs(anchor))
    .map(({ anchor, iframe }) => readWidget(anchor, iframe));

  // A badge that only scores the visitor, or a check that is invisible until it has a puzzle, asks nothing yet.
  const label = (element: Element) => ['src', 'title', 'class'].map((name) => element.getAttribute(name)).join(' ');
  const isPuzzleFrame = (iframe: Element) =>
    /(re|h)captcha/i.test(label(iframe).replace(/\?\S*/, '')) &&
    !/size=invisible|checkbox-invisible/.test(label(iframe).replace(/.*frame=challenge.*/, '')) &&
    !iframe.closest('.grecaptcha-badge') &&
    isVisible(iframe);
  const isPuzzleToCome = (container: Element) =>
    !api?.render &&
    !container.querySelector('iframe') &&
    (isVisible(container) || (container.checkVisibility() && !!document.querySelector('script[src*="captcha"]')));
  const puzzle = [
    ...all('iframe').filter(isPuzzleFrame),
    ...all('div:is(.g-recaptcha, .h-captcha):not([data-size=invisible])').filter(isPuzzleToCome),
  ].find(isOurs);

  if (puzzle) {
    const solved = all('[name="g-recaptcha-response"], [name="h-captcha-response"]').some((answer) => answer.value);
    const detail = /h-?captcha/i.test(label(puzzle)) ? 'hCaptcha' : 'reCAPTCHA';
    widgets.push({ kind: 'puzzle', detail, token: solved ? 'fresh' : 'none', filled: filled.length });
  }

  return {
    widgets,
    expectsWidget: !!api?.render || [...document.scripts].some(({ text }) => TURNSTILE_USE.test(text)),
    filled: filled.length,
  };
}
