import { REASON } from '../../common/verdict.js';
import { hold, HOLD, unclear, type Evidence, type Reading } from './evidence.js';
import { describe, isPending, pathOf, wasCalledOff } from './exchange.js';
import { meaningOf, quote, saysLocked } from './meaning.js';
import { isBrief, isLoading, noticeOf, novel, showsSignOut } from './page-traits.js';
import { readReply } from './reply.js';
import { requestFailure, statusLine } from './request-failure.js';
import { secondFactor } from './second-factor.js';
import { signedIn } from './signed-in.js';
import { BACKEND_ERROR, LOADING, PROGRAM_FAULT } from './words/outage.js';
import { includesText } from './words/phrases.js';
import { PASSWORD } from './words/refusal.js';

/** The verdict on a submitted login. The first rule that speaks wins, and every rule against `up` comes first. */
export function judge(evidence: Evidence): Reading {
  const said = messages(evidence);
  return (
    stillWaiting(evidence) ??
    usersOwnWords(evidence, said) ??
    failedRequest(evidence, said) ??
    usersOwnSuccess(evidence) ??
    secondFactor(evidence) ??
    refusal(evidence, said) ??
    refusedRequest(evidence) ??
    noAnswerYet(evidence) ??
    successNotSeen(evidence) ??
    signedIn(evidence)
  );
}

/** A lone password box beside a new sign-out control belongs to a signed-in page. */
function formIsShowing({ before, now }: Evidence): boolean {
  if (now.form === 'none') return false;
  return now.form === 'both' || !showsSignOut(now) || showsSignOut(before);
}

/** What the site has said in reply to the login. */
function messages(evidence: Evidence): string[] {
  const { before, now, passing, login } = evidence;
  const reply = readReply(login?.reply);
  const refused = reply.granted === false || (login?.status ?? 0) >= 400;
  if (!formIsShowing(evidence)) return refused && login?.certain ? [...reply.remarks, ...now.content.slice(0, 20)] : [];

  const fresh = novel(now.lines, before?.lines);
  const alerts = [...novel(now.alerts, before?.alerts), ...passing];
  // Another page's standing text is new as well, so marked-up messages go first.
  const shown = meaningOf(alerts) || fresh.length > 30 ? alerts : [...alerts, ...fresh];
  const faults = fresh.slice(0, 30).filter((line) => BACKEND_ERROR.test(line));
  const leaks = novel(now.unseen, before?.unseen).filter((line) => PROGRAM_FAULT.test(line));
  return [...shown, ...reply.remarks, ...faults, ...leaks];
}

function stillWaiting({ login, landing }: Evidence): Reading | undefined {
  const pending = [login?.certain ? login : undefined, landing].find(isPending);
  return (
    pending && hold(HOLD.toTheEnd, { verdict: 'down', reason: 'timeout', message: `No answer to ${describe(pending)}` })
  );
}

function usersOwnWords({ now, downText, rejectedText }: Evidence, said: string[]): Reading | undefined {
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

function failedRequest(evidence: Evidence, said: string[]): Reading | undefined {
  const { now, login, landing } = evidence;
  const lines = [...said, ...now.lines];
  const blamed = login?.certain || formIsShowing(evidence) ? login : undefined;
  const failure = requestFailure(blamed, lines) ?? requestFailure(landing, lines);
  if (!failure) return undefined;
  const meaning = meaningOf(said) ?? noticeOf(now);
  if (meaning?.reason === REASON.accountLocked) return hold(HOLD.moment, meaning);
  if (meaning?.reason !== REASON.throttled) return hold(HOLD.moment, failure);
  const retryAfterMs = failure.retryAfterMs ?? meaning.retryAfterMs;
  return hold(HOLD.moment, { ...meaning, retryAfterMs });
}

function usersOwnSuccess(evidence: Evidence): Reading | undefined {
  const { success, now, login, landing } = evidence;
  if (!success?.holds || [login?.certain ? login : undefined, landing].some((each) => (each?.status ?? 0) >= 400))
    return undefined;
  // An address can show anything, and what held before submitting proves nothing.
  const weak = success.byUrlAlone || success.heldBefore;
  if (weak && (formIsShowing(evidence) || now.asksForCode || isLoading(now) || noticeOf(now))) return undefined;
  if (success.heldBefore) return undefined;
  const message = `Signed in, landed on ${pathOf(now.url)}`;
  return hold(weak ? HOLD.settled : HOLD.moment, { verdict: 'up', reason: 'success-setting', message });
}

function refusal(evidence: Evidence, said: string[]): Reading | undefined {
  const { before, now, login } = evidence;
  const meaning = meaningOf(said) ?? (formIsShowing(evidence) ? undefined : noticeOf(now));
  if (meaning) return hold(formIsShowing(evidence) ? HOLD.moment : HOLD.settled, meaning);
  if (now.form === 'none' || !login) return undefined;

  // In a language without a word list: an alert about the password, or beside a field now marked invalid.
  const alerts = novel(now.alerts, before?.lines);
  const alert =
    alerts.find((line) => PASSWORD.test(line)) ?? (now.invalidInput && !before?.invalidInput ? alerts[0] : undefined);
  if (!alert || (!formIsShowing(evidence) && !isBrief(now))) return undefined;
  return hold(HOLD.settled, { verdict: 'rejected', reason: 'wrong-credentials', message: quote(alert) });
}

/** A 4xx that came with no words that are understood. */
function refusedRequest(evidence: Evidence): Reading | undefined {
  const { login, landing } = evidence;
  const showing = formIsShowing(evidence);
  if (login && showing && !login.status && wasCalledOff(login)) {
    return hold(HOLD.settled, {
      verdict: 'down',
      reason: 'timeout',
      message: `The page gave up on ${describe(login)}`,
    });
  }
  const refused = [login?.certain || showing ? login : undefined, landing].find((each) => (each?.status ?? 0) >= 400);
  if (!refused?.status) return undefined;
  const message = statusLine(refused);
  // A 401 further along the redirects refuses the session, not the password.
  if (refused.status === 401 && refused === login && (login.withCredentials || login.method !== 'GET')) {
    return hold(HOLD.settled, { verdict: 'rejected', reason: 'http-401', message });
  }
  if (refused === login && login.method !== 'GET' && [400, 403, 422].includes(refused.status)) {
    return unclear('refused-without-reason', `${message}${saying(evidence)}. ${NAME_THE_MESSAGE}`);
  }
  return hold(HOLD.settled, { verdict: 'down', reason: `http-${refused.status}`, message });
}

function noAnswerYet(evidence: Evidence): Reading | undefined {
  const { before, now, login, landing } = evidence;
  const showing = formIsShowing(evidence);
  const busyForm =
    !landing &&
    ((now.spinner && !before?.spinner) || novel(now.lines, before?.lines).some((line) => LOADING.test(line)));
  if (showing ? busyForm || isPending(login) : isLoading(now) || now.inTransit) {
    return hold(HOLD.toTheEnd, {
      verdict: 'down',
      reason: 'endless-loading',
      message: 'The page never finished loading after the login',
    });
  }
  if (showing) return unclear('form-again', `The login form is still there${saying(evidence)}. ${NAME_THE_MESSAGE}`);
  if (login?.certain && readReply(login.reply).granted === false && !showsSignOut(now)) {
    return unclear('refused-without-reason', `${describe(login)} said no${saying(evidence)}. ${NAME_THE_MESSAGE}`);
  }
  return undefined;
}

function successNotSeen({ success, now }: Evidence): Reading | undefined {
  if (!success || success.holds) return undefined;
  return unclear('success-not-seen', `Landed on ${pathOf(now.url)}, which does not match the LOGIN_SUCCESS_ settings`);
}

const NAME_THE_MESSAGE = 'LOGIN_REJECTED_TEXT or LOGIN_DOWN_TEXT would say what that means';

function saying({ before, now, passing }: Evidence): string {
  const [line] = [...passing, ...novel(now.alerts, before?.lines), ...novel(now.content, before?.lines)];
  return line ? `, and the site says ${quote(line)}` : '';
}
