export type PageTools = ReturnType<typeof tools>;

/** What reading the controls and reading the text share. Runs in the page, so it can use nothing outside itself. */
export function tools() {
  const FIELD = 'input:not([type=hidden]), select, textarea';

  const tidy = (text: string | null | undefined, most = 160) => (text ?? '').replace(/\s+/g, ' ').trim().slice(0, most);
  /** By attribute, since a form's fields shadow its properties. */
  const attributes = (element: Element, ...names: string[]) =>
    tidy(names.map((name) => element.getAttribute(name) ?? '').join(' '), 300);
  const parentOf = (element: Element) =>
    element.parentNode instanceof ShadowRoot ? element.parentNode.host : element.parentElement;
  const chains = new Map<Element, Element[]>();
  function ancestors(element: Element): Element[] {
    const parent = element.assignedSlot ?? parentOf(element);
    const chain = chains.get(element) ?? (parent ? [parent, ...ancestors(parent)] : []);
    chains.set(element, chain);
    return chain;
  }

  /** An icon font draws a word such as "error" as a picture, and nobody reads the word. */
  const isIcon = (element: Element) =>
    !element.firstElementChild &&
    /^\s*[a-z][a-z\d_]*\s*$/.test(element.textContent) &&
    (element.ariaHidden === 'true' ||
      /(^|-)icon$/.test(element.localName) ||
      /(^|\s)material-(icons|symbols)/.test(attributes(element, 'class')) ||
      /icon|symbols|awesome/i.test(getComputedStyle(element).fontFamily.split(',')[0] ?? ''));

  function textOf(node: Node): string {
    if (node instanceof HTMLSlotElement) return node.assignedNodes({ flatten: true }).map(textOf).join(' ');
    if (node instanceof ShadowRoot || (node instanceof Element && (node.shadowRoot ?? node.querySelector('slot'))))
      return [...((node instanceof Element && node.shadowRoot) || node).childNodes].map(textOf).join(' ');
    if (!(node instanceof HTMLElement)) return node instanceof Text ? node.data : '';
    if (node.matches('style, script, noscript, select') || isIcon(node)) return '';
    const text = node.innerText;
    const hasIcon = text.length < 200 && [...node.querySelectorAll('*')].some(isIcon);
    return hasIcon || (node.matches('label, label *') && node.querySelector('select'))
      ? [...node.childNodes].map(textOf).join(' ')
      : text;
  }

  function areaOf(element: Element): 'navigation' | 'footer' | undefined {
    if (element.matches('footer:not(form *, dialog *, main *), [role=contentinfo], #footer')) return 'footer';
    const navigation = 'nav, aside, [role=navigation], [role=menu], [role=banner], header:not(main *, dialog *)';
    return element.matches(navigation) ? 'navigation' : undefined;
  }

  /** A link or button whose content floats, or is positioned, has no size of its own. */
  function boxOf(element: Element): DOMRect {
    const boxes = [element, ...element.children].map((each) => each.getBoundingClientRect());
    return boxes.find(({ width, height }) => width >= 2 && height >= 2) ?? element.getBoundingClientRect();
  }

  function isClipped(box: DOMRect, chain: Element[]): boolean {
    let escapes = '';
    // The last two are the body and the root, whose overflow belongs to the viewport.
    return chain.slice(0, -2).some((each) => {
      const style = getComputedStyle(each);
      const { overflowX, overflowY, clipPath, position, display } = style;
      if (/^rect\(([01]px,? ?){4}\)/.test(style.getPropertyValue('clip')) || /^inset\((50|100)%/.test(clipPath))
        return true;
      // A positioned element is clipped only by what it is positioned in.
      if (escapes === 'fixed' || (escapes === 'absolute' && position === 'static')) return false;
      escapes = position;
      if (/^(contents|inline)$/.test(display)) return false;
      const holder = each.getBoundingClientRect();
      // Scrolling cannot bring in a fixed panel that is off screen, unless its content hangs out of it.
      const offScreen = ({ left, top }: DOMRect) => left >= innerWidth || top >= innerHeight;
      if (position === 'fixed' && offScreen(holder) && offScreen(box)) return true;
      const beside = /hidden|clip/.test(overflowX) && (box.left >= holder.right || box.right <= holder.left);
      return beside || (overflowX !== 'visible' && holder.width < 2) || (overflowY !== 'visible' && holder.height < 2);
    });
  }

  function visibilityOf(element: Element): 'shown' | 'concealed' | 'hidden' {
    if (!element.checkVisibility({ visibilityProperty: true, checkVisibilityCSS: true })) return 'hidden';
    const isField = element.matches(FIELD);
    const box = isField ? element.getBoundingClientRect() : boxOf(element);
    const chain = [element, ...ancestors(element)];
    const { position, opacity } = getComputedStyle(element);
    const edge = isField && position === 'absolute' ? innerWidth : 3 * innerWidth;
    const away = box.right + scrollX <= 0 || box.bottom + scrollY <= 0 || box.left + scrollX >= edge;
    const tiny = isField ? box.width < 10 || box.height < 8 : box.width < 2 || box.height < 2;
    const decoy =
      isField && element.matches('[tabindex="-1"]') && (element.ariaHidden === 'true' || position === 'absolute');
    const isFading = () => chain.some((each) => each.getAnimations().some(({ playState }) => playState === 'running'));
    const faint = (Number(opacity) < 0.05 || !element.checkVisibility({ checkOpacity: true })) && !isFading();
    return away || tiny || decoy || faint || isClipped(box, chain) ? 'concealed' : 'shown';
  }

  function isCovered(element: Element): boolean {
    if (element.closest('[inert]')) return true;
    const { left, top, width, height } = boxOf(element);
    const hit = (element.getRootNode() as Document).elementFromPoint(left + width / 2, top + height / 2);
    const holders = ancestors(element);
    const above = hit ? [hit, ...ancestors(hit)].filter((each) => !holders.includes(each)) : [];
    // A floating label or an icon lies on its field too, but only a cover is far larger.
    return !above.includes(element) && above.some((each) => each.getBoundingClientRect().height > 1.5 * height);
  }

  return { FIELD, tidy, attributes, parentOf, ancestors, isIcon, textOf, areaOf, visibilityOf, isCovered };
}
