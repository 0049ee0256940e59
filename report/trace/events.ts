import { MASK } from '../../common/secrets.js';
import { maskKey, redactJson, type Redact } from '../redact.js';
import { redactDom, type DomNode } from './dom.js';
import { stripExchange, type Exchange } from './network.js';

/** One line of a trace: the parts that need more than redacting. Any other kind of line is only redacted. */
export type TraceEvent =
  | { type: 'context-options'; options: Record<string, unknown> }
  | { type: 'before'; method: string; params: Record<string, unknown> }
  | { type: 'after' }
  | { type: 'log'; message: string }
  | { type: 'console' }
  | { type: 'stdout' | 'stderr'; text?: string; base64?: string }
  | { type: 'frame-snapshot'; snapshot: { html: DomNode } }
  | { type: 'resource-snapshot'; snapshot: Exchange };

// What is not listed is dropped: credentials, cookies, headers, bodies and the arguments of scripts.
const OPTIONS = ['viewport', 'deviceScaleFactor', 'isMobile', 'userAgent', 'baseURL'];
const PARAMETERS = [
  ...['selector', 'locator', 'url', 'method', 'waitUntil', 'state', 'timeout', 'strict', 'expression', 'isNot'],
  ...['expected', 'expectedText', 'x', 'y', 'position', 'button', 'clickCount', 'modifiers', 'name', 'event'],
];

export function redactEvent(event: TraceEvent, redact: Redact): unknown {
  if (event.type !== 'frame-snapshot') return redactJson(strip(event), redact);
  const { html, ...rest } = event.snapshot;
  return { ...event, snapshot: { ...(redactJson(rest, redact) as object), html: redactDom(html, redact) } };
}

function strip(event: TraceEvent): object {
  switch (event.type) {
    case 'context-options':
      return { ...event, options: pick(event.options, OPTIONS) };
    case 'before':
      if (event.method === 'test.step') return event;
      return { ...event, params: { ...pick(event.params, PARAMETERS), ...typed(event.params) } };
    case 'after':
      // What a call gave back: cookies, storage, a field's value, an API's reply.
      return { ...event, result: undefined };
    case 'log':
      // An API request logs its headers.
      return { ...event, message: event.message.replace(/^( {2}[\w-]+: ).+/s, `$1${MASK}`) };
    case 'console':
      return { ...event, args: [] };
    case 'stdout':
    case 'stderr':
      return { ...event, text: event.text ?? Buffer.from(event.base64 ?? '', 'base64').toString(), base64: undefined };
    case 'resource-snapshot':
      return { ...event, snapshot: stripExchange(event.snapshot) };
    default:
      return event;
  }
}

function typed({ value, text, key }: Record<string, unknown>) {
  return {
    value: value === undefined ? undefined : MASK,
    text: text === undefined ? undefined : MASK,
    key: typeof key === 'string' ? maskKey(key) : undefined,
  };
}

function pick(record: Record<string, unknown>, names: string[]): Record<string, unknown> {
  return Object.fromEntries(Object.entries(record).filter(([name]) => names.includes(name)));
}
