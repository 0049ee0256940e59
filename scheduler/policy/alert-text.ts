import { formatDuration } from '../../common/duration.js';
import { plainLine } from '../../common/plain-text.js';
import type { Outcome } from '../../common/verdict.js';
import type { State } from './state.js';

// Each text is read alone, on a phone: it names the site, says what happened, and says what to do.

type Said = Pick<Outcome, 'message'>;

const IF_SURE =
  'An outage can look just like this: if you are sure of the password, set WATCH_MAX_REJECTIONS=off and restart loginwatch.';

export function recovered({ target, outage }: State, now: number): string {
  const down = outage.downSince ? `down ${formatDuration(now - Date.parse(outage.downSince))}, ` : '';
  const attempts = outage.attempts === 1 ? 'first attempt' : `${outage.attempts} attempts`;
  return `Login to ${target.site} works again (${down}${attempts}).`;
}

export function wentDown({ target }: State, said: Said): string {
  return `Login to ${target.site} is down. ${sentence(said)} loginwatch keeps trying, and will tell you when it works again.`;
}

export function noForm({ target, outage }: State): string {
  return (
    `loginwatch has loaded ${target.site} ${outage.formless} times and has never found a login form there. ` +
    'The site may just be down, so it keeps trying. Check that LOGIN_URL is the login page; ' +
    '"loginwatch inspect URL" shows what it finds, and LOGIN_PASSWORD_SELECTOR can point it to the field.'
  );
}

export function rejected({ target }: State, said: Said, waitMs: number, limit: number): string {
  return (
    `${target.site} rejected the login. ${sentence(said)} Check LOGIN_USERNAME and LOGIN_PASSWORD. ${IF_SURE} ` +
    `To protect the account, loginwatch waits ${formatDuration(waitMs)}, and stops after ${limit} rejections.`
  );
}

export function rejectedTooOften({ target, account }: State, said: Said): string {
  const rejections = account.rejections === 1 ? 'one rejection' : `${account.rejections} rejections`;
  return (
    `loginwatch stopped watching ${target.site} after ${rejections}, to protect the account. ${sentence(said)} ` +
    `Correct LOGIN_USERNAME or LOGIN_PASSWORD and restart loginwatch. ${IF_SURE}`
  );
}

export function locked({ target }: State, said: Said): string {
  return (
    `loginwatch stopped watching ${target.site}, which says that the account is locked. ${sentence(said)} ` +
    'Unlock it with the site, then run "loginwatch reset" and start the watch again.'
  );
}

export function challenged({ target }: State, outcome: Outcome): string {
  const advice =
    outcome.reason === 'blocked'
      ? 'Try signing in yourself, or run the watch from a network that the site accepts.'
      : 'Try signing in yourself. To let it through, set LOGIN_TOTP_SECRET for an authenticator code, or see docs/human-check.md for a human check.';
  return (
    `loginwatch was stopped on its way in to ${target.site}, so it cannot tell whether login works. ${sentence(outcome)} ` +
    `It keeps trying, less often. ${advice}`
  );
}

export function codeSent({ target }: State, said: Said): string {
  return (
    `${target.site}: password accepted, and the site sent you a code. ${sentence(said)} ` +
    'Login probably works, so try it yourself. loginwatch has stopped, so that you are not flooded with codes.'
  );
}

export function handoff({ target }: State, request: Said & { waitMs: number }, link: string | undefined): string {
  const where = link ? `here: ${link}` : 'in the browser window that loginwatch has opened.';
  return (
    `${target.site} wants a human check before loginwatch can sign in. ${sentence(request)} ` +
    `Please pass it within ${formatDuration(request.waitMs)}, ${where}`
  );
}

export function unclear({ target }: State, said: Said): string {
  return (
    `loginwatch cannot tell whether login to ${target.site} works, so try it yourself. ${sentence(said)} ` +
    'To settle it, set LOGIN_SUCCESS_TEXT to words that only the signed-in page shows (or LOGIN_SUCCESS_URL, ' +
    'or LOGIN_SUCCESS_SELECTOR) and restart loginwatch. Until then it tries less often.'
  );
}

export function broken({ target }: State, said: Said): string {
  return (
    `loginwatch stopped watching ${target.site} because of a fault of its own, not the site's. ${sentence(said)} ` +
    'Run "loginwatch doctor", fix what it finds, and start the watch again.'
  );
}

function sentence({ message }: Said): string {
  const text = plainLine(message);
  return /[.!?…。]["”']?$/.test(text) ? text : `${text}.`;
}
