import type { Action } from './questions.js';

const TYPING = /^\s*(type|fill|write|input|paste|enter)\b/i;
const VERBS: [RegExp, Action['action'][]][] = [
  [/^\s*(click|tap)\b/i, ['click']],
  [/^\s*hover\b/i, ['hover']],
  [/^\s*scroll\b/i, ['scroll']],
  [/^\s*(press|hit)\b/i, ['press', 'click']],
];
/** These keys work whatever has the focus, which a screenshot hardly shows. */
const COMMITTING_KEYS: Partial<Record<NonNullable<Action['key']>, RegExp>> = {
  Enter: /\b(enter|return)\b/i,
  Space: /\bspace/i,
};

export function asksToType(instruction: string): boolean {
  return TYPING.test(instruction) && /["'“`]|\b(in|into)\b|^\s*(type|fill|paste)\b/i.test(instruction);
}

/** Whether the caller's own words allow an action, whatever the page has talked the model into. */
export function allows(instruction: string, { action, key }: Pick<Action, 'action' | 'key'>): boolean {
  const named = VERBS.find(([verb]) => verb.test(instruction))?.[1];
  if (named && !named.includes(action)) return false;
  return action !== 'press' || (key !== null && (COMMITTING_KEYS[key]?.test(instruction) ?? true));
}
