import { MASK } from '../../common/secrets.js';
import type { Redact } from '../redact.js';
import { isSecretName } from '../tokens.js';

type Attributes = Record<string, string>;
/** Text, a pointer into an earlier snapshot, or an element. */
export type DomNode = string | [[number, number]] | [tag: string, attributes?: Attributes, ...children: DomNode[]];

const LABELLED_BY_VALUE = /^(submit|button|reset)$/i;
const STRUCTURE = /^(type|rel|__playwright_(target|shadow_root|bounding_rect|scroll|checked|selected)\w*)$/;

/** Redacts a DOM snapshot, and masks what every field holds, hidden ones too. */
export function redactDom(node: DomNode, redact: Redact): DomNode {
  if (typeof node === 'string') return redact(node);
  const [tag, attributes, ...children] = node;
  if (typeof tag !== 'string' || !attributes) return node;
  const clean = Object.entries(attributes).map(([name, value]): [string, string] => {
    if (!value || STRUCTURE.test(name) || value.startsWith('/snapshot/frame@')) return [name, value];
    return [name, holdsSecret(tag, name, attributes) ? MASK : redact(value)];
  });
  return [tag, Object.fromEntries(clean), ...children.map((child) => redactDom(child, redact))];
}

function holdsSecret(tag: string, name: string, attributes: Attributes): boolean {
  if (tag === 'META') return name === 'content' && isSecretName(attributes.name ?? '');
  if (name === '__playwright_value_' || (tag === 'INPUT' && name === 'value')) {
    return !LABELLED_BY_VALUE.test(attributes.type ?? '');
  }
  // A short value, as in data-state="open", is for the page's styles.
  return isSecretName(name) && (attributes[name] ?? '').length >= 16;
}
