import type { Control } from '../observe.js';
import { CAPTCHA, EXTRA, ONE_TIME_CODE, PASSWORD, USERNAME } from '../words/fields.js';
import { SEARCH, SIGN_IN } from '../words/purposes.js';
import { OWN_ACCOUNT, PASSWORDLESS, SINGLE_SIGN_ON, SOCIAL, WITH } from '../words/ways-in.js';

// What one control is, whatever is around it.

export const isShown = ({ visibility }: Control): boolean => visibility === 'shown';
export const isEntry = ({ kind }: Control): boolean => kind === 'text' || kind === 'password';
export const isField = (each: Control): boolean =>
  isEntry(each) || each.kind === 'checkbox' || each.kind === 'other-field';
export const isPressable = ({ kind }: Control): boolean => kind === 'button' || kind === 'link';
export const isSubmitButton = ({ type }: Control): boolean => type === 'submit' || type === 'image';
export const isSearch = ({ type, name, label }: Control): boolean => type === 'search' || SEARCH.in(name, label);
/** A link to another page, as opposed to one that a script handles. */
export const leadsAway = ({ href }: Control): boolean => /^https?:[^#]*$/.test(href) && URL.canParse(href);

/** Another site's account, a passkey, a mailed link or single sign-on. */
export function isOtherWayIn({ label, names }: Control): boolean {
  if (SOCIAL.in(label || names) || SINGLE_SIGN_ON.in(label) || PASSWORDLESS.in(label)) return true;
  return SIGN_IN.in(label) && WITH.in(label) && !PASSWORD.in(label) && !OWN_ACCOUNT.in(label);
}

/** A box that a login may have besides the username, such as a domain or a captcha. */
export function isIncidental(control: Control): boolean {
  const { label, name, readOnly, disabled, value } = control;
  if (CAPTCHA.in(label, name) || isCodeBox(control) || ((readOnly || disabled) && !!value)) return true;
  return EXTRA.in(label, name) && !USERNAME.in(label.replace(/\bid\b/i, ''));
}

/** A text box that says "Password" and turns into one, from the days before placeholders. */
export function isStandIn({ kind, type, label, name, value, pin }: Control): boolean {
  if (kind !== 'text' || type !== 'text' || pin === 'username') return false;
  if (PASSWORD.is(value) || PASSWORD.is(label)) return true;
  return PASSWORD.in(name) && !USERNAME.in(label, name.replace(/login|user/i, ''));
}

/** A box for a one-time code, even if it is masked. */
export function isCodeBox({ label, name, autocomplete, maxLength }: Control): boolean {
  if (maxLength === 1) return true;
  if (PASSWORD.is(label)) return false;
  if (/(\b|_)t?otp|2fa|mfa|one.?time|two.?factor/i.test(`${label} ${name}`)) return true;
  // Logins misuse this autocomplete value to keep password managers out.
  const says = autocomplete === 'one-time-code' || (ONE_TIME_CODE.in(label) && !/passcode|digits/i.test(label));
  return says && !PASSWORD.in(label) && !USERNAME.in(label) && !PASSWORD.is(name) && !USERNAME.is(name);
}

/** How many levels up from `from` the two meet. */
export function distance(from: Control, to: Control): number {
  return from.regions.findIndex((region) => to.regions.includes(region));
}
