import type { Control, Observation } from '../observe.js';
import { PASSWORD } from '../words/fields.js';
import { CHANGE, FORGOT, NEWSLETTER, SIGN_IN, SIGN_UP } from '../words/purposes.js';
import { ACCOUNT, OWN_ACCOUNT, PASSWORDLESS, SINGLE_SIGN_ON, SOCIAL, USE, WITH } from '../words/ways-in.js';
import { isEntry, isPressable, isShown, isSubmitButton, leadsAway } from './control.js';
import { groupAround } from './groups.js';

/** Best first. */
const KINDS = ['pinned', 'password', 'own-account', 'sign-in', 'unlabelled', 'single-sign-on', 'guess'] as const;

export interface Opener<Frame> {
  frame: Frame;
  control: Control;
  kind: (typeof KINDS)[number];
  /** A link to another origin. */
  elsewhere: boolean;
}

/** The links and buttons that may lead to the login form, best first. None of them sends a form that has fields. */
export function chooseOpeners<Frame extends Observation>(frames: Frame[]): Opener<Frame>[] {
  const openers = frames.flatMap((frame) => {
    const candidates = frame.controls.flatMap((control) => {
      const kind = control.pin === 'opener' ? 'pinned' : isShown(control) && kindOf(control, frame);
      const elsewhere = leadsAway(control) && new URL(control.href).origin !== new URL(frame.url).origin;
      return kind ? { frame, control, kind, elsewhere } : [];
    });
    return candidates.filter(
      ({ control, kind }) => kind === 'pinned' || kind === 'password' || !sendsFields(control, frame),
    );
  });
  const rank = ({ kind, control, elsewhere }: Opener<Frame>) =>
    KINDS.indexOf(kind) * 8 + (control.covered ? 4 : 0) + (SIGN_IN.is(control.label) ? 0 : 2) + (elsewhere ? 1 : 0);
  return openers.sort((a, b) => rank(a) - rank(b));
}

function kindOf(control: Control, page: Observation): Opener<unknown>['kind'] | undefined {
  const { label, names, href, disabled } = control;
  // A script can make any text a button, and nothing in the page shows that it has.
  if (!isPressable(control)) return control.kind === 'words' && SIGN_IN.is(label) ? 'guess' : undefined;
  const target = href.replace(/^https?:\/\/[^/]*/, '').replace(/\?.*/, '');
  if (disabled || label.length > 60 || /^(mailto|tel):/.test(href) || (href === page.url && !href.includes('#')))
    return undefined;
  if (SOCIAL.in(label, target, label ? '' : names) || PASSWORDLESS.in(label) || FORGOT.in(label)) return undefined;
  if (NEWSLETTER.in(label, target) || CHANGE.in(label) || /help|faq|problem|\bhow\b/i.test(label)) return undefined;
  const signsIn = SIGN_IN.in(label);
  if (SIGN_UP.in(label) && !signsIn) return undefined;
  if (PASSWORD.in(label) && (signsIn || USE.in(label) || PASSWORD.is(label))) return 'password';
  if (SINGLE_SIGN_ON.in(label)) return 'single-sign-on';
  if (OWN_ACCOUNT.in(label) && (signsIn || USE.in(label))) return 'own-account';
  if (WITH.in(label) && (signsIn || USE.in(label))) return 'single-sign-on';
  if (signsIn) return 'sign-in';
  const isNamed = SIGN_IN.in(target, names) && !SIGN_UP.in(target) && !FORGOT.in(target);
  if (isNamed) return 'unlabelled';
  return ACCOUNT.is(label) || (!label && ACCOUNT.in(names)) ? 'guess' : undefined;
}

function sendsFields(control: Control, page: Observation): boolean {
  if (!isSubmitButton(control)) return false;
  const entries = page.controls.filter((each) => isEntry(each) && isShown(each) && each.form === control.form);
  return control.form !== undefined && entries.some((each) => groupAround(each, page).submit === control);
}
