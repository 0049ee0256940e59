import { HOLD, unclear, type Evidence, type Reading } from './evidence.js';
import { pathOf } from './exchange.js';
import { isBrief, length, novel, offersSignIn, showsSignOut, signOutControls } from './page-traits.js';
import { readReply } from './reply.js';
import type { Sight } from './sight.js';
import { TROUBLE } from './words/outage.js';
import { includesText } from './words/phrases.js';
import { ACCOUNT_AREA } from './words/session.js';

const NAME_THE_SUCCESS = 'If that is signed in, set LOGIN_SUCCESS_TEXT, LOGIN_SUCCESS_SELECTOR or LOGIN_SUCCESS_URL';

/** Looks for positive evidence on a page with no form and nothing against it. */
export function signedIn(evidence: Evidence): Reading {
  const { before, now, landing, visitor, keptCookies } = evidence;
  const path = pathOf(now.url);
  const up = (reason: Reading['outcome']['reason'], holdMs: number): Reading => ({
    outcome: { verdict: 'up', reason, message: `Signed in, landed on ${path}` },
    holdMs,
  });

  if (before && showsSignOut(now) && !showsSignOut(before) && !offersSignIn(now) && !keptCookies) {
    // A script may draw the signed-in frame first and ask the server after.
    return up('signed-in', landing ? HOLD.none : HOLD.moment);
  }
  if (now.lines.length === 0)
    return unclear('blank-page', `Landed on ${path}, which shows no text. ${NAME_THE_SUCCESS}`);
  if (offersSignIn(now) && signOutControls(now).length === 0) {
    return unclear('signed-out-page', `Landed on ${path}, which still offers to sign in. ${NAME_THE_SUCCESS}`);
  }

  const noEvidence = unclear('no-evidence', `Landed on ${path}, with no sign of being signed in. ${NAME_THE_SUCCESS}`);
  if (!visitor) return { ...noEvidence, holdMs: HOLD.toTheEnd, wants: 'visitor' };
  if (keptCookies && typeof visitor === 'object' && visitor.form === 'none' && showsSignOut(visitor)) {
    return unclear(
      'earlier-session',
      'A cookie in LOGIN_KEEP_COOKIES holds a session, so this login proves nothing. Remove it from that list',
    );
  }
  return getsMoreThanAVisitor(evidence) ? up('private-content', HOLD.settled) : noEvidence;
}

function getsMoreThanAVisitor({ before, now, login, landing, visitor, newSession, username }: Evidence): boolean {
  const seen = typeof visitor === 'object' ? visitor : undefined;
  const lines = novel(now.lines, before?.lines, seen?.lines);
  if (lines.length === 0) return false;

  const signOut = signOutControls(now).length > 0 && signOutControls(seen ?? before).length === 0;
  const named = !!username && lines.some((line) => includesText(line, username));
  const personal = lines.some((line) => ACCOUNT_AREA.test(line));
  const manyControls = novel(labels(now), labels(before), labels(seen)).length >= 4;
  const session = newSession || readReply(login?.reply).granted === true;

  if (visitor === 'unknown') return showsSignOut(now) ? signOut : session && manyControls && (signOut || named);
  if (signOut || (showsSignOut(now) && !showsSignOut(seen))) return true;

  if (offersSignIn(now)) return false;
  // A short page with nothing of the user's on it, in an alert box or with a hint of trouble, may be an apology.
  const troubled = 2 * length(now.alerts) > length(now.content) || lines.some((line) => TROUBLE.test(line));
  if (troubled && isBrief(now) && !personal && !manyControls) return false;

  // A visitor who gets a page too: it may differ by chance, so it must differ in a way that means something.
  if (seen?.form === 'none') {
    const mostlyNew = 2 * length(lines) >= length(now.lines);
    return session && (offersSignIn(seen) || (mostlyNew && personal));
  }
  // A visitor is turned away. That says little of a page that came as the reply to the form, which no visitor can load.
  if (landing && landing.method !== 'GET') return session && (personal || manyControls);
  return session || visitor === 'refused' || (!landing && (personal || manyControls));
}

function labels(sight: Sight | undefined): string[] {
  return sight?.controls.filter(({ visible }) => visible).map(({ label }) => label) ?? [];
}
