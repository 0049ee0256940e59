import type { Control, Observation } from '../observe.js';
import { NEW_OR_AGAIN, PASSWORD, PERSONAL, REMEMBER, TERMS, USERNAME } from '../words/fields.js';
import {
  CHANGE,
  FORGOT,
  HAVE_ACCOUNT,
  CONTINUE,
  NEWSLETTER,
  RETURNING,
  SEARCH,
  SIGN_IN,
  SIGN_IN_OR_UP,
  SIGN_UP,
} from '../words/purposes.js';
import { distance, isCodeBox, isEntry, isIncidental, isOtherWayIn, isSearch, isShown } from './control.js';
import type { Group } from './groups.js';
import { offersSignUp } from './submit.js';

/** At or below this, a lone text box is known to be something else, and not merely unproven. */
export const REFUTED = -6;

/** How much a group with a password box looks like a login. Below zero it is something else. */
export function passwordEvidence(group: Group, password: Control, page: Observation): number {
  const { fields, actions } = group;
  const others = fields.filter((each) => each.kind === 'password' && each !== password && !isSecondSecret(each));
  const texts = fields.filter((each) => each.kind === 'text' && !isIncidental(each));
  const boxes = fields.filter((each) => each.kind === 'checkbox');
  const choices = fields.filter((each) => each.kind === 'other-field');
  return sum(
    [true, 1],
    [others.length > 0, -12],
    [password.autocomplete.includes('current-password'), 3],
    // Some logins say this to keep password managers out.
    [password.autocomplete.includes('new-password'), -2],
    [NEW_OR_AGAIN.in(password.label, password.name), -4],
    [texts.length > 1, 4 - 3 * texts.length],
    // A login takes a username or an address. A sign-up takes both.
    [texts.filter((each) => USERNAME.in(each.label, each.name)).length > 1, -2],
    [texts.some((each) => PERSONAL.in(each.label, each.name) && !USERNAME.in(each.label)), -3],
    [choices.length > 2 || choices.some((each) => each.type === 'textarea'), -2],
    [boxes.some((each) => REMEMBER.in(each.label, each.name)), 2],
    [boxes.some((each) => TERMS.in(each.label, each.name) || NEWSLETTER.in(each.label, each.name)), -2],
    [
      actions.some((each) => each !== group.submit && FORGOT.in(each.label, path(each.href)) && each.type !== 'reset'),
      2,
    ],
    [true, purposeEvidence(group, page)],
  );
}

/** The same for a lone text box. Newsletter and reset forms have that shape too, so it needs words in its favour. */
export function usernameStepEvidence(group: Group, username: Control, page: Observation): number {
  const { fields, submit, headings, names } = group;
  const said = [submit?.label, headings[0], names[0], username.label, username.names];
  if (NEWSLETTER.in(...said) || isSearch(username) || SEARCH.in(submit?.label, names[0])) return REFUTED;
  // A step that comes before the password has no reason to speak of it.
  const isAboutPassword = (text?: string) => PASSWORD.in(text) && !SIGN_IN.in(text) && !CONTINUE.in(text);
  const context = [submit?.label, headings[0], ...(SIGN_IN.in(headings[0]) ? [] : [page.title, path(page.url)])];
  if (FORGOT.in(...said, ...context) || context.some(isAboutPassword)) return REFUTED;
  if (fields.some((each) => each.type === 'textarea') || (submit && isOtherWayIn(submit))) return REFUTED;
  if (fields.filter((each) => each.kind === 'text' && !isIncidental(each)).length > 1) return -1;

  const declared = /username|webauthn/.test(username.autocomplete);
  const named = declared || username.type === 'email' || USERNAME.in(username.label, username.names);
  const isBeside = (each: Control) =>
    each.form === username.form && (each.form !== undefined || distance(username, each) < 3);
  const isAlone = page.controls.every(
    (each) => !isEntry(each) || !isShown(each) || isSearch(each) || fields.includes(each),
  );
  return sum(
    [true, -4],
    [named, 2],
    [declared, 3],
    [page.controls.some((each) => each.kind === 'password' && isBeside(each)), 2],
    [isAlone && CONTINUE.in(submit?.label), 2],
    [NEWSLETTER.in(group.text), -3],
    [username.regions.some((index) => /footer/i.test(page.regions[index]?.names ?? '')), -2],
    [true, purposeEvidence(group, page)],
  );
}

/** What the button, the heading, the markup and the page say that the form is for. */
function purposeEvidence({ submit, actions, headings, names, text }: Group, page: Observation): number {
  const isContested = !!submit && actions.slice(0, Math.max(0, actions.indexOf(submit))).some(offersSignUp);
  const button = Math.min(leaning(submit?.label), isContested || SIGN_IN_OR_UP.is(submit?.label ?? '') ? 0.2 : 1);
  const heading =
    headings
      .slice(0, 2)
      .map((each) => leaning(each))
      .find(Boolean) ?? 0;
  const markup = [submit?.names, ...names].map((each) => leaning(each, false)).find(Boolean) ?? 0;
  return sum(
    [true, button * (button > 0 ? 5 : 7)],
    [true, heading * 2.5],
    [true, markup * 2],
    [true, leaning(page.title) || leaning(path(page.url), false)],
    [button <= 0 && heading <= 0 && HAVE_ACCOUNT.in(text), -2],
  );
}

/** 1 for a login, -1 for another kind of form, and a little for "log in or sign up". */
function leaning(text: string | undefined, prose = true): number {
  if (FORGOT.in(text) && (prose || !SIGN_IN.in(text))) return -1;
  if (prose && (RETURNING.in(text) || HAVE_ACCOUNT.in(text))) return 1;
  const other = SIGN_UP.in(text) || NEWSLETTER.in(text) || (prose && CHANGE.in(text));
  if (SIGN_IN.in(text)) return other ? (prose ? 0.4 : 0) : 1;
  return other ? -1 : 0;
}

function isSecondSecret(control: Control): boolean {
  return isCodeBox(control) || /\b(pin|token|passcode)\b/i.test(`${control.label} ${control.name}`);
}

function path(url: string): string {
  return url.replace(/^\w+:\/\/[^/]*/, '').replace(/\?[^#]*/, '');
}

function sum(...terms: [applies: boolean, weight: number][]): number {
  return terms.reduce((total, [applies, weight]) => total + (applies ? weight : 0), 0);
}
