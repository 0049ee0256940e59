export type Pin = 'opener' | 'username' | 'password' | 'submit';

/** A field, something to press, or a heading or loose text that explains them. */
export interface Control {
  kind: 'password' | 'text' | 'checkbox' | 'other-field' | 'button' | 'link' | 'heading' | 'words';
  /** CSS that finds it again in its frame. */
  selector: string;
  /** The type of an input or button, else the role or tag. */
  type: string;
  name: string;
  /** What a person reads: its text, label or placeholder. */
  label: string;
  /** What a programmer called it: name, id, classes. */
  names: string;
  autocomplete: string;
  href: string;
  opensTab: boolean;
  /** Where its form posts to. */
  action: string;
  /** Dots for a password, and for one digit of a code. */
  value: string;
  maxLength: number;
  /** Concealed is laid out, but transparent, clipped or off screen. */
  visibility: 'shown' | 'concealed' | 'hidden';
  covered: boolean;
  focused: boolean;
  disabled: boolean;
  readOnly: boolean;
  checked: boolean;
  /** Indexes of regions: all that hold it, nearest first, and its form. */
  regions: number[];
  form?: number;
  /** Set when a selector or a fallback pointed at it. */
  pin?: Pin;
}

/** An element that holds controls. */
export interface Region {
  names: string;
  /** Floats above the page. */
  overlay: boolean;
  /** Its start, and only around a field or in an overlay. */
  text: string;
}

export interface Observation {
  url: string;
  title: string;
  /** The start of the visible text. */
  text: string;
  loading: boolean;
  spinner: boolean;
  /** Whether anything could still change the page: a script, a frame or a refresh. */
  scripted: boolean;
  controls: Control[];
  regions: Region[];
}

/** Runs in the page, so it can use nothing outside itself. Reads attributes, since a form's fields shadow its properties. */
export function observeDocument(pins: { pin: Pin; element: Node }[]): Observation {
  const MOST_LINKS = 300;
  const MOST_CONTROLS = 1500;
  const FIELD = 'input:not([type=hidden]), select, textarea';
  const PRESSABLE = 'a, button, summary, input, [role=button], [role=link], [role=tab], [role=menuitem]';
  const HEADING = 'h1, h2, h3, h4, h5, h6, legend, caption, [role=heading], [class*=title i], [class*=heading i]';
  const SPINNER =
    'progress, [role=progressbar], [aria-busy=true], [class*=spin i], [class*=load i], [id*=load i], [id*=spin i], [class*=skeleton i]';

  const walk = (root: ParentNode): Element[] =>
    [...root.querySelectorAll('*')].flatMap((each) => (each.shadowRoot ? [each, ...walk(each.shadowRoot)] : [each]));
  const all = walk(document);
  const roots = [document, ...all.flatMap((each) => each.shadowRoot ?? [])];
  const rootOf = (element: Element) => element.getRootNode() as Document | ShadowRoot;
  const parentOf = (element: Element) =>
    element.parentNode instanceof ShadowRoot ? element.parentNode.host : element.parentElement;
  const ancestors = (element: Element): Element[] => {
    const parent = element.assignedSlot ?? parentOf(element);
    return parent ? [parent, ...ancestors(parent)] : [];
  };
  const tidy = (text: string | null | undefined, most = 160) => (text ?? '').replace(/\s+/g, ' ').trim().slice(0, most);
  const attributes = (element: Element, ...names: string[]) =>
    tidy(names.map((name) => element.getAttribute(name) ?? '').join(' '), 300);
  const textOf = (node: Node): string => {
    if (node instanceof HTMLSlotElement) return node.assignedNodes({ flatten: true }).map(textOf).join(' ');
    if (node instanceof ShadowRoot || (node instanceof Element && (node.shadowRoot ?? node.querySelector('slot'))))
      return [...((node instanceof Element && node.shadowRoot) || node).childNodes].map(textOf).join(' ');
    if (node instanceof Element && node.matches('style, script, noscript, select')) return '';
    return node instanceof HTMLElement ? node.innerText : node instanceof Text ? node.data : '';
  };

  function visibilityOf(element: Element): Control['visibility'] {
    if (!element.checkVisibility({ visibilityProperty: true, checkVisibilityCSS: true })) return 'hidden';
    const box = element.getBoundingClientRect();
    const chain = [element, ...ancestors(element)];
    let escapes = '';
    const clipped = chain.slice(0, -2).some((each) => {
      const style = getComputedStyle(each);
      const { overflowX, clipPath, position, display } = style;
      if (/^rect\(([01]px,? ?){4}\)/.test(style.getPropertyValue('clip')) || /^inset\((50|100)%/.test(clipPath))
        return true;
      // A positioned element is clipped only by what it is positioned in.
      if (escapes === 'fixed' || (escapes === 'absolute' && position === 'static')) return false;
      escapes = position;
      if (/^(contents|inline)$/.test(display) || (overflowX === 'visible' && position !== 'fixed')) return false;
      const { width, height, left, right, top } = each.getBoundingClientRect();
      if (position === 'fixed' && (left >= innerWidth || top >= innerHeight)) return true;
      const beside = /hidden|clip/.test(overflowX) && (box.left >= right || box.right <= left);
      return overflowX !== 'visible' && (width < 2 || height < 2 || beside);
    });
    const { position, opacity } = getComputedStyle(element);
    const isField = element.matches(FIELD);
    const edge = isField && position === 'absolute' ? innerWidth : 3 * innerWidth;
    const away = box.right + scrollX <= 0 || box.bottom + scrollY <= 0 || box.left + scrollX >= edge;
    const tiny = isField ? box.width < 10 || box.height < 8 : box.width < 2 || box.height < 2;
    const decoy =
      isField && element.matches('[tabindex="-1"]') && (element.ariaHidden === 'true' || position === 'absolute');
    const isFading = () => chain.some((each) => each.getAnimations().some(({ playState }) => playState === 'running'));
    const faint = (Number(opacity) < 0.05 || !element.checkVisibility({ checkOpacity: true })) && !isFading();
    return away || clipped || tiny || decoy || faint ? 'concealed' : 'shown';
  }

  function isCovered(element: Element): boolean {
    const { left, top, width, height } = element.getBoundingClientRect();
    const hit = rootOf(element).elementFromPoint(left + width / 2, top + height / 2);
    if (element.closest('[inert]')) return true;
    const holders = ancestors(element);
    const above = hit ? [hit, ...ancestors(hit)].filter((each) => !holders.includes(each)) : [];
    // A floating label or an icon lies on its field too, but only a cover is far larger.
    return !above.includes(element) && above.some((each) => each.getBoundingClientRect().height > 1.5 * height);
  }

  function kindOf(element: Element, withWords: boolean): Control['kind'] | undefined {
    if (element instanceof HTMLInputElement) {
      if (element.type === 'hidden') return undefined;
      if (/^(submit|image|button|reset)$/.test(element.type)) return 'button';
      const masked = /disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security'));
      if (element.type === 'password' || masked) return 'password';
      if (/^(text|email|tel|number|search)$/.test(element.type)) return 'text';
      return element.type === 'checkbox' ? 'checkbox' : 'other-field';
    }
    if (element.matches(FIELD)) return 'other-field';
    if (element.matches('a, [role=link]') && !element.matches('[role=button]')) return 'link';
    if (element.matches(PRESSABLE)) return 'button';
    // Tabs and dialogs that need no script are switched by the label of a hidden checkbox.
    if (element instanceof HTMLLabelElement && element.control?.matches('[type=checkbox], [type=radio]'))
      return withWords ? 'words' : undefined;
    if (element.matches('label, label *, option, svg *') || element.closest(PRESSABLE)) return undefined;
    const length = element.textContent.trim().length;
    if (length > 100 || element.querySelector(FIELD) || element.shadowRoot?.querySelector(FIELD)) return undefined;
    const pointer = (each: Element | null) => !!each && getComputedStyle(each).cursor === 'pointer';
    const looksPressable = element.matches('[onclick], [tabindex="0"], [class*=btn i], [class*=button i]');
    if (looksPressable || (pointer(element) && !pointer(parentOf(element))))
      return element.querySelector(PRESSABLE) || element.shadowRoot?.querySelector(PRESSABLE) ? undefined : 'button';
    if (length && element.matches(HEADING)) return 'heading';
    return length && length < 30 && withWords && !element.firstElementChild ? 'words' : undefined;
  }

  function labelOf(element: Element): string {
    const ids = attributes(element, 'aria-labelledby').split(' ');
    const described = ids.map((id) => rootOf(element).getElementById(id)?.textContent ?? '').join(' ');
    const said = `${attributes(element, 'aria-label', 'placeholder', 'alt')} ${described}`.trim();
    const title = attributes(element, 'title');
    if (!element.matches(FIELD) || kindOf(element, false) === 'button') {
      const own = element instanceof HTMLInputElement ? element.value : textOf(element);
      const picture = element.querySelector('[alt], [aria-label]');
      return (
        tidy(tidy(own) + (said === tidy(own) ? '' : ` ${said}`)) ||
        title ||
        (picture ? attributes(picture, 'alt', 'aria-label') : '')
      );
    }
    const labelled = tidy(`${[...((element as HTMLInputElement).labels ?? [])].map(textOf).join(' ')} ${said}`);
    if (labelled) return labelled;
    const side = element.matches('[type=checkbox]') ? 'nextSibling' : 'previousSibling';
    for (const start of [element, ...ancestors(element).slice(0, 3)]) {
      for (let node = start[side]; node; node = node[side]) {
        if (node instanceof Element && (node.matches(FIELD) || node.querySelector(FIELD))) return title;
        if (tidy(textOf(node))) return tidy(`${tidy(textOf(node), 60)} ${title}`);
      }
    }
    return title;
  }

  function selectorOf(element: Element): string {
    const tag = CSS.escape(element.localName);
    for (const name of element.matches(`${FIELD}, ${PRESSABLE}`) ? ['name', 'id'] : []) {
      const value = element.getAttribute(name) ?? '';
      const selector = `${tag}[${name}="${value}"]`;
      if (/^[\w$:.[\]-]+$/.test(value) && roots.flatMap((root) => [...root.querySelectorAll(selector)]).length === 1)
        return selector;
    }
    const parent = parentOf(element);
    let position = 1;
    for (let before = element.previousElementSibling; before; before = before.previousElementSibling) position++;
    return parent ? `${selectorOf(parent)} > ${tag}:nth-child(${position})` : tag;
  }

  const regions: Region[] = [];
  const indexes = new Map<Element, number>();
  function regionOf(element: Element, withText: boolean): number {
    let index = indexes.get(element);
    if (index === undefined) {
      const floats = /fixed|sticky/.test(getComputedStyle(element).position);
      const overlay = floats || element.matches('dialog, [role=dialog], [role=alertdialog], [aria-modal=true]');
      const names = attributes(element, 'action', 'id', 'name', 'aria-label', 'role', 'class');
      const tag = /-|footer/.test(element.localName) ? ` ${element.localName}` : '';
      indexes.set(element, (index = regions.push({ names: names + tag, overlay, text: '' }) - 1));
    }
    const region = regions[index];
    if (region && !region.text && (withText || region.overlay)) region.text = tidy(textOf(element), 1000);
    return index;
  }

  const controls: Control[] = [];
  let sinceField = Infinity;
  const pinned = new Map<Node, Pin>();
  for (const { pin, element } of pins) {
    // A selector may point at a component that wraps its input.
    const inner = (each: Element) => each.matches(FIELD) && ancestors(each).includes(element as Element);
    pinned.set((/username|password/.test(pin) ? all.find(inner) : undefined) ?? element, pin);
  }
  for (const element of all) {
    const pin = pinned.get(element);
    const kind = kindOf(element, sinceField < 6 || controls.length < 40) ?? (pin && 'button');
    if (!kind) continue;
    const isField = kind !== 'button' && element.matches(FIELD);
    const isEntry = kind === 'text' || kind === 'password';
    const isPlain = kind === 'heading' || element.matches('a[href]:not([href^="#"], [href^=javascript])');
    if (!isEntry && !pin && sinceField > 20 && controls.length > (isPlain ? MOST_LINKS : MOST_CONTROLS)) continue;
    const visibility = visibilityOf(element);
    if (visibility === 'hidden' && !isField && (kind !== 'button' || sinceField > 5)) continue;
    sinceField = isEntry ? 0 : sinceField + 1;
    const input = element as Partial<HTMLInputElement>;
    const holders = ancestors(element);
    const form = input.form ?? holders.find((each) => each instanceof HTMLFormElement);
    const action = element.getAttribute('formaction') ?? form?.getAttribute('action') ?? '';
    const value = isEntry ? (input.value ?? '') : '';
    const icon = isField ? null : element.querySelector('i, svg, img');
    controls.push({
      kind,
      selector: selectorOf(element),
      type: element.matches('[role=tab]')
        ? 'tab'
        : element.matches('input, button')
          ? String(input.type)
          : element.localName,
      name: element.getAttribute('name') ?? '',
      label: labelOf(element),
      names:
        `${attributes(element, 'name', 'id', 'data-testid', 'formcontrolname', 'class')} ${icon ? attributes(icon, 'class') : ''}`.trim(),
      autocomplete: attributes(element, 'autocomplete').toLowerCase(),
      href: element instanceof HTMLAnchorElement ? element.href.slice(0, 2000) : '',
      opensTab: element.getAttribute('target') === '_blank',
      action: action && URL.canParse(action, document.baseURI) ? new URL(action, document.baseURI).href : '',
      value: kind === 'password' || input.maxLength === 1 ? '•'.repeat(value.length) : value,
      maxLength: input.maxLength ?? -1,
      visibility,
      covered: visibility === 'shown' && isCovered(element),
      focused: rootOf(element).activeElement === element,
      disabled: element.matches(':disabled, [aria-disabled=true]'),
      readOnly: input.readOnly === true,
      checked: input.checked === true,
      regions: holders.map((each, depth) => regionOf(each, (isEntry && depth < 8) || (kind === 'button' && depth < 3))),
      form: form && regionOf(form, true),
      pin,
    });
  }

  const spins = (element: Element) =>
    element.matches(SPINNER) &&
    !/(down|up|lazy.?)load|loaded/i.test(attributes(element, 'class', 'id')) &&
    tidy(element.textContent).length < 60 &&
    visibilityOf(element) === 'shown';
  return {
    url: location.href,
    title: tidy(document.title),
    text: tidy([...document.querySelectorAll('body'), ...roots.slice(1, 20)].map(textOf).join(' '), 1000),
    loading: document.readyState !== 'complete',
    spinner: all.some(spins),
    scripted: all.some((each) => each.matches('script, iframe, frame, [onload], meta[http-equiv=refresh i]')),
    controls,
    regions,
  };
}
