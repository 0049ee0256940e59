import type { Outcome } from '../../common/verdict.js';
import { meaningOf, quote } from './meaning.js';
import type { Control } from './read-document.js';
import type { Sight } from './sight.js';
import { FAILURE_HEADLINE, LOADING } from './words/outage.js';
import { ACCOUNT_AREA, SIGN_IN, SIGN_OUT, SIGN_OUT_ADDRESS } from './words/session.js';

/** A page with less text than this is one message; a longer one may mention anything. */
const ONE_MESSAGE_CHARACTERS = 600;

export function signOutControls(sight: Sight | undefined): Control[] {
  const signsOut = ({ label, address }: Control) =>
    label.length <= 60 && (SIGN_OUT.test(label) || SIGN_OUT_ADDRESS.test(address));
  return sight?.controls.filter(signsOut) ?? [];
}

export function showsSignOut(sight: Sight | undefined): boolean {
  return signOutControls(sight).some(({ visible }) => visible);
}

export function offersSignIn(sight: Sight): boolean {
  return sight.controls.some(({ label, visible }) => visible && label.length <= 40 && SIGN_IN.test(label));
}

export function isBrief(sight: Sight): boolean {
  return length(sight.content) < ONE_MESSAGE_CHARACTERS;
}

/** Shows that it is at work, and little else. */
export function isLoading(sight: Sight): boolean {
  const rest = sight.content.filter((line) => !LOADING.test(line));
  if (!sight.spinner && rest.length === sight.content.length) return false;
  if (showsSignOut(sight)) return rest.length === 0;
  return length(rest) < 200 && (rest.length === 0 || sight.controls.filter(({ visible }) => visible).length < 10);
}

/** The bad news that a page with no login form consists of, as opposed to one that it merely mentions. */
export function noticeOf(sight: Sight): Outcome | undefined {
  const { heading, title, content, alerts } = sight;
  const signedIn = signOutControls(sight).length > 0;
  if (!isBrief(sight) && signedIn) return undefined;

  const headlines = [heading || (content[0] ?? ''), title];
  const headline = headlines.find((line) => FAILURE_HEADLINE.test(line));
  if (headline ?? meaningOf(headlines)) {
    const fallback: Outcome = { verdict: 'down', reason: 'error-page', message: quote(headline ?? '') };
    // Without a heading, the first line of a signed-in page may be a banner above the real content.
    const banner = signedIn && !heading && content.length > 2;
    return banner ? undefined : (meaningOf(isBrief(sight) ? [...headlines, ...content] : headlines) ?? fallback);
  }
  if (showsSignOut(sight)) return undefined;
  if (offersSignIn(sight)) return meaningOf(isBrief(sight) ? sight.lines : alerts);
  if (!isBrief(sight) || signedIn) return undefined;

  const meaning = meaningOf(sight.lines);
  if (!ACCOUNT_AREA.test(heading)) return meaning;
  // Under "Your dashboard", it is the page's news only if there is little else.
  const news = content.filter((line) => meaningOf([line]));
  const aboutTheSite = meaning && ['maintenance', 'site-error', 'waiting-room'].includes(meaning.reason);
  return aboutTheSite && 2 * length(news) > length(content) - heading.length ? meaning : undefined;
}

/** The lines of `now` that none of the others has. Numbers are ignored, since clocks and counters always differ. */
export function novel(now: string[], ...others: (string[] | undefined)[]): string[] {
  const shape = (line: string) => line.replace(/\S*\d\S*/g, '0');
  const known = new Set(others.flatMap((lines) => lines ?? []).map(shape));
  return now.filter((line) => !known.has(shape(line)));
}

export function length(lines: string[]): number {
  return lines.reduce((sum, line) => sum + line.length, 0);
}
