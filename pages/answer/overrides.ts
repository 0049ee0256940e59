import { hold, HOLD, unclear, type Evidence, type Reading } from './evidence.js';
import { pathOf } from './exchange.js';
import { meaningOf, quote, saysLocked } from './meaning.js';
import { formIsShowing } from './messages.js';
import { isLoading, noticeOf } from './page-traits.js';
import { includesText } from './words/phrases.js';

/** LOGIN_DOWN_TEXT and LOGIN_REJECTED_TEXT. */
export function usersOwnWords({ now, downText, rejectedText }: Evidence, said: string[]): Reading | undefined {
  const find = (text?: string) => {
    if (!text) return undefined;
    const lines = [...said, ...now.lines, now.title];
    return (
      lines.find((line) => includesText(line, text)) ?? (includesText(now.lines.join(' '), text) ? text : undefined)
    );
  };
  const [down, rejected] = [find(downText), find(rejectedText)];
  // A lock-out always stops the watch, unless the user has said that this very message means an outage.
  const locked = [...said, rejected ?? '', down ?? ''].find(saysLocked);
  if (locked && !(down && saysLocked(downText ?? ''))) return hold(HOLD.moment, meaningOf([locked]));
  if (down) return hold(HOLD.moment, { verdict: 'down', reason: 'down-text', message: quote(down) });
  if (rejected) return hold(HOLD.moment, { verdict: 'rejected', reason: 'rejected-text', message: quote(rejected) });
  return undefined;
}

/** The LOGIN_SUCCESS_ settings. What held before submitting proves nothing, and is left to detection. */
export function usersOwnSuccess(evidence: Evidence): Reading | undefined {
  const { success, now, login, landing } = evidence;
  if (!success?.holds || success.heldBefore) return undefined;
  if ([login?.certain ? login : undefined, landing].some((each) => (each?.status ?? 0) >= 400)) return undefined;
  // An address can show anything.
  const { byUrlAlone } = success;
  if (byUrlAlone && (formIsShowing(evidence) || now.asksForCode || isLoading(now) || noticeOf(now))) return undefined;
  const message = `Signed in, landed on ${pathOf(now.url)}`;
  return hold(byUrlAlone ? HOLD.settled : HOLD.moment, { verdict: 'up', reason: 'success-setting', message });
}

export function successNotSeen({ success, now }: Evidence): Reading | undefined {
  if (!success || success.holds) return undefined;
  return unclear('success-not-seen', `Landed on ${pathOf(now.url)}, which does not match the LOGIN_SUCCESS_ settings`);
}
