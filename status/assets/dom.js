/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

/**
 * Makes an element. Strings become text nodes, which is what keeps a site's words from ever being markup.
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string | null)[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter((child) => child !== null));
  return element;
}

/**
 * Replaces an element's content, unless it would come out the same: that would lose focus and selection.
 * @param {string} id
 * @param {(Node | string | null)[]} children
 */
export function fill(id, ...children) {
  const [target, fresh] = [byId(id), el('div', {}, ...children)];
  const isSame =
    target.childNodes.length === fresh.childNodes.length &&
    [...fresh.childNodes].every((node, index) => node.isEqualNode(target.childNodes.item(index)));
  if (!isSame) target.replaceChildren(...fresh.childNodes);
}

/**
 * @param {string} id
 * @param {boolean} visible
 */
export function show(id, visible) {
  byId(id).hidden = !visible;
}

/**
 * One entry of a <dl class="facts">.
 * @param {string} name
 * @param {string} value
 */
export function fact(name, value) {
  return el('div', {}, el('dt', {}, name), el('dd', {}, value));
}

/** The cookie stands in for the token from here on, so it need not stay in the address bar or the history. */
export function forgetToken() {
  history.replaceState(null, '', location.pathname + location.hash);
}
