import { hold, HOLD, type Evidence, type Reading } from './evidence.js';
import { meaningOf, quote } from './meaning.js';
import { isBrief, novel, showsSignOut } from './page-traits.js';
import { ACCOUNT_AREA, AUTHENTICATOR, SECOND_FACTOR, SENT_TO_USER } from './words/session.js';

/** Speaks when the page asks for more than the password. */
export function secondFactor({ before, now, codeEntered }: Evidence): Reading | undefined {
  const fresh = novel(now.content, before?.lines);
  if (now.asksForCode && codeEntered) {
    const meaning = meaningOf(fresh);
    if (meaning && (meaning.verdict === 'down' || meaning.reason === 'account-locked'))
      return hold(HOLD.moment, meaning);
    const [said] = [...novel(now.alerts, before?.lines), ...fresh];
    const message = `The one-time code was not accepted${said ? `: ${quote(said)}` : ''}. Check LOGIN_TOTP_SECRET and the clock`;
    return hold(meaning ? HOLD.settled : HOLD.patient, { verdict: 'challenged', reason: 'code-refused', message });
  }

  // With no box to type in, the request must be what the page is about: a signed-in page may advertise two-step login.
  const headline = now.heading || (now.content[0] ?? '');
  const aboutIt =
    SECOND_FACTOR.test(headline) || SENT_TO_USER.test(headline) || (!showsSignOut(now) && !ACCOUNT_AREA.test(headline));
  if (!now.asksForCode && !(now.form === 'none' && isBrief(now) && aboutIt)) return undefined;

  const sent = fresh.find((line) => SENT_TO_USER.test(line));
  if (sent && !(now.asksForCode && fresh.some((line) => AUTHENTICATOR.test(line)))) {
    return hold(HOLD.settled, {
      verdict: 'challenged',
      reason: 'code-sent',
      message: `The site asks for a second step: ${quote(sent)}`,
    });
  }
  if (now.asksForCode) {
    const message = 'The site asks for a one-time code. Set LOGIN_TOTP_SECRET if it comes from an authenticator app';
    return { outcome: { verdict: 'challenged', reason: 'code-needed', message }, holdMs: HOLD.moment, wants: 'code' };
  }
  const asked = fresh.find((line) => SECOND_FACTOR.test(line));
  if (!asked) return undefined;
  return hold(HOLD.settled, {
    verdict: 'challenged',
    reason: 'second-factor',
    message: `The site asks for a second step: ${quote(asked)}`,
  });
}
