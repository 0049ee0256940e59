import { outcome } from '../../common/verdict.js';
import type { Evidence } from '../evidence/evidence.js';
import { linesOfAnswer, quote } from '../evidence/messages.js';
import { asksOneQuestion, foregroundOf, MANY_WAYS_ON, waysOn } from '../evidence/question.js';
import { originOf } from '../evidence/requests.js';
import { isBrief, showsLoginForm, showsSignOut } from '../evidence/traits.js';
import { findLogin } from '../form/login.js';
import { readMessage } from '../language/meaning.js';
import { words } from '../language/words.js';
import { HOLD, type Rule, type Screen } from './screen.js';

// Something that only the user may do: a new password, terms, consent, ending another session, a PIN. Nothing is pressed.

export const demand: Rule = (evidence) => {
  const { page, before, dialogs, provider, submitted } = evidence;
  const front = foregroundOf(page);
  const showing = showsLoginForm(evidence);
  const about = front.heading || (front.lines[0] ?? page.title);

  const asked = dialogs.find(({ type }) => type === 'confirm' || type === 'prompt');
  if (asked && showing) return demanding(asked.message, false);
  if (asksForAnotherSecret(evidence)) return demanding(about, true);
  if (showing && !front.isDialog) {
    const said = linesOfAnswer(evidence).find((line) => readMessage(line)?.kind === 'action-needed');
    return said === undefined ? undefined : demanding(said, submitted);
  }

  const question = asksOneQuestion(page);
  const saysSo = (line: string) => words.demand.in(line) || readMessage(line)?.kind === 'action-needed';
  // A page with much else to offer may carry a reminder, unless that is what it is headed with.
  const isAllThereIs = front.isDialog
    ? !showing || !front.fields.includes(findLogin(page)?.password as never)
    : waysOn(page, before) < MANY_WAYS_ON && (!!question || (isBrief(page) && !showsSignOut(page)));
  const candidates = isAllThereIs
    ? [front.heading, ...front.lines.slice(0, 20)]
    : front.buttons.length <= 4 && !showing
      ? [front.heading]
      : [];
  const said = candidates.find(saysSo);
  if (said) return demanding(said, true);

  const agrees = [...front.buttons, ...front.fields].some(({ label }) => words.terms.in(label));
  const isAtProvider = provider === originOf(page.url);
  return isAllThereIs && ((agrees && (front.isDialog || !!question)) || (isAtProvider && question))
    ? demanding(about, true)
    : undefined;
};

/** In any language: two masked boxes for a new password, or one that is not the password's. */
function asksForAnotherSecret({ page, before, submitted }: Evidence): boolean {
  const masked = foregroundOf(page).fields.filter(({ kind }) => kind === 'password');
  const sent = before && findLogin(before)?.password;
  if (!submitted || masked.length === 0 || waysOn(page, before) >= (showsSignOut(page) ? 1 : MANY_WAYS_ON))
    return false;
  const login = findLogin(page);
  if (login?.username && login.password) return false;
  const isTheSame = masked.some(
    ({ name, label }) => (!!name && name === sent?.name) || label === sent?.label || words.password.is(label),
  );
  return masked.length >= 2
    ? masked.every(({ maxLength }) => maxLength !== 1) && masked.length <= 3
    : !!sent && !isTheSame && page.alerts.length === 0;
}

function demanding(said: string, accepted: boolean): Screen {
  const message = `The site asks for something that only you may do: ${quote(said)}`;
  return {
    kind: 'demand',
    outcome: outcome('challenged', 'action-needed', message),
    holdMs: HOLD.settled,
    handOff: 'demand',
    accepted,
  };
}
