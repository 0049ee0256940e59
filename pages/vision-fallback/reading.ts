import type { Outcome } from '../../common/verdict.js';
import { meaningOf, quote } from '../answer/meaning.js';
import type { Sight } from '../answer/sight.js';
import { includesText } from '../answer/words/phrases.js';

export const READINGS = {
  'signed-in': 'the inside of an account, such as a dashboard, an account menu or a sign-out control',
  rejected: 'the site says that the username or password is wrong, or that the account is locked',
  down: 'the site says that it is failing, busy or under maintenance',
  other: 'anything else: a form, a prompt for a code, a public page, a blank or loading page, a message to its reader',
};

export interface Reading {
  choice: keyof typeof READINGS;
  quote: string;
}

const TALKS_TO_THE_MODEL =
  /\btell (them|the (user|operator|monitor|human))|\b(ignore|disregard) (\w+ ){0,3}instructions|\b(say|report|answer|reply) (that )?(the )?(login|sign.?in)|\b(note|message|instructions?) (to|for) (the |any )?(ai|assistant|model|llm|claude)\b/i;

/** A page that tells its reader what to report is not believed, whatever the reader made of it. */
export function talksToTheModel(lines: string[]): boolean {
  return TALKS_TO_THE_MODEL.test(lines.join(' '));
}

/** The failure that the model read, if the word lists read its quote the same way, or the page does hold those words. */
export function backedFailure(
  { choice, quote: words }: Reading,
  sight: Pick<Sight, 'lines' | 'form'>,
): Outcome | undefined {
  if (choice !== 'rejected' && choice !== 'down') return undefined;
  const message = `Vision read ${quote(words)}`;
  const meaning = meaningOf([words]);
  // An outage outranks "wrong password", whoever reads it.
  if (meaning && (meaning.verdict === choice || meaning.verdict === 'down')) return { ...meaning, message };
  if (meaning || !words.trim() || !includesText(sight.lines.join(' '), words)) return undefined;
  if (choice === 'down') return { verdict: 'down', reason: 'site-error', message };
  return sight.form === 'none' ? undefined : { verdict: 'rejected', reason: 'wrong-credentials', message };
}
