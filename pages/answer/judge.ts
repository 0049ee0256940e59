import { hold, HOLD, unclear, type Evidence, type Reading } from './evidence.js';
import { describe, isPending, wasCalledOff } from './exchange.js';
import { meaningOf, quote } from './meaning.js';
import { formIsShowing, messages, saying } from './messages.js';
import { successNotSeen, usersOwnSuccess, usersOwnWords } from './overrides.js';
import { isBrief, isLoading, noticeOf, novel, showsSignOut } from './page-traits.js';
import { readReply } from './reply.js';
import { requestFailure, statusLine } from './request-failure.js';
import { secondFactor } from './second-factor.js';
import { signedIn } from './signed-in.js';
import { LOADING } from './words/outage.js';
import { PASSWORD } from './words/refusal.js';

const NAME_THE_MESSAGE = 'LOGIN_REJECTED_TEXT or LOGIN_DOWN_TEXT would say what that means';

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

function stillWaiting({ login, landing }: Evidence): Reading | undefined {
  const pending = [login?.certain ? login : undefined, landing].find(isPending);
  return (
    pending && hold(HOLD.toTheEnd, { verdict: 'down', reason: 'timeout', message: `No answer to ${describe(pending)}` })
  );
}

function failedRequest(evidence: Evidence, said: string[]): Reading | undefined {
  const { now, login, landing } = evidence;
  const lines = [...said, ...now.lines];
  const blamed = login?.certain || formIsShowing(evidence) ? login : undefined;
  const failure = requestFailure(blamed, lines) ?? requestFailure(landing, lines);
  if (!failure) return undefined;
  const meaning = meaningOf(said) ?? noticeOf(now);
  if (meaning?.reason === 'account-locked') return hold(HOLD.moment, meaning);
  if (meaning?.reason !== 'throttled') return hold(HOLD.moment, failure);
  const retryAfterMs = failure.retryAfterMs ?? meaning.retryAfterMs;
  return hold(HOLD.moment, { ...meaning, retryAfterMs });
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
  if (refused.status === 423 && refused === login)
    return hold(HOLD.moment, { verdict: 'rejected', reason: 'account-locked', message });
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
