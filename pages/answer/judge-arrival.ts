import type { Outcome } from '../../common/verdict.js';
import { describe, isPending, pathOf, type Exchange } from './exchange.js';
import { meaningOf, quote } from './meaning.js';
import { isLoading, noticeOf, novel, showsSignOut } from './page-traits.js';
import { readReply } from './reply.js';
import { requestFailure, statusLine } from './request-failure.js';
import type { Sight } from './sight.js';
import { includesText } from './words/phrases.js';
import { SENT_TO_USER } from './words/session.js';

export interface ArrivalEvidence {
  now: Sight;
  landing?: Exchange;
  /** Once a form has been found: the page as it was then, and the request that its first step made. */
  afterUsername?: { before?: Sight; request?: Exchange };
  downText?: string;
  rejectedText?: string;
}

/** What is plainly wrong with a page that should lead to the login form. */
export function arrivalFailure(arrival: ArrivalEvidence): Outcome | undefined {
  const { now, landing, downText } = arrival;
  const failure = requestFailure(landing, now.lines) ?? usernameFailure(arrival);
  if (failure) return failure;
  if (now.form !== 'none') return undefined;
  const said = downText && now.lines.find((line) => includesText(line, downText));
  if (said) return { verdict: 'down', reason: 'down-text', message: quote(said) };
  // No details have been sent, so no words can be a rejection of them.
  const notice = (landing?.status ?? 0) < 400 ? noticeOf(now) : undefined;
  return notice?.verdict === 'down' ? notice : undefined;
}

/** The verdict when no login form was found. */
export function judgeArrival(arrival: ArrivalEvidence): Outcome {
  const { now, landing } = arrival;
  if (isPending(landing)) return { verdict: 'down', reason: 'timeout', message: `No answer to ${describe(landing)}` };
  const failure = arrivalFailure(arrival);
  if (failure) return failure;
  if (isLoading(now))
    return { verdict: 'down', reason: 'endless-loading', message: 'The login page never finished loading' };

  if (arrival.afterUsername) {
    const [said] = novel(now.content, arrival.afterUsername.before?.lines);
    const message = `The site never asked for the password${said ? `, and says ${quote(said)}` : ''}`;
    return { verdict: 'down', reason: 'no-password-step', message };
  }

  const none = (message: string): Outcome => ({ verdict: 'down', reason: 'no-login-form', message });
  if (landing && (landing.status ?? 0) >= 400) return none(`No login form: ${statusLine(landing)}`);
  if (showsSignOut(now))
    return none('No login form: the page is signed in already. Is a session cookie in LOGIN_KEEP_COOKIES?');
  const headline = meaningOf(now.alerts)?.message ?? (now.heading || now.title ? quote(now.heading || now.title) : '');
  return none(`No login form on ${pathOf(now.url)}${headline && `, which says ${headline}`}`);
}

/** The site's bad answer to the first step of a form that asks for the username alone. */
function usernameFailure({ now, afterUsername, downText, rejectedText }: ArrivalEvidence): Outcome | undefined {
  if (!afterUsername || now.form === 'password' || now.form === 'both') return undefined;
  const { before, request } = afterUsername;
  const said = [...novel(now.lines, before?.lines), ...readReply(request?.reply).remarks];
  const named = (text?: string) => text && said.find((line) => includesText(line, text));
  const [down, rejected] = [named(downText), named(rejectedText)];
  if (down) return { verdict: 'down', reason: 'down-text', message: quote(down) };
  if (rejected) return { verdict: 'rejected', reason: 'rejected-text', message: quote(rejected) };

  const sent = now.form === 'none' && said.find((line) => SENT_TO_USER.test(line));
  if (sent)
    return {
      verdict: 'challenged',
      reason: 'code-sent',
      message: `The site asks for a code or link, not a password: ${quote(sent)}`,
    };
  return requestFailure(request, said) ?? (said.length > 30 ? meaningOf(now.alerts) : meaningOf(said));
}
