import type { Control, Observation } from '../observe.js';
import { ASIDE, CHANGE, FORGOT, NEWSLETTER, NEXT, SEARCH, SIGN_IN, SIGN_UP } from '../words/purposes.js';
import { PASSWORDLESS, SINGLE_SIGN_ON, SOCIAL, WITH, OWN_ACCOUNT } from '../words/ways-in.js';
import { PASSWORD } from '../words/fields.js';

/** What a person sees as one form. The tag does not say: it may be missing, or wrap the whole page. */
export interface Group {
  /** The fields that are sent together. */
  fields: Control[];
  submit?: Control;
  /** Links and buttons in and just after it. */
  actions: Control[];
  /** Nearest first. */
  headings: string[];
  /** What the elements that hold only this group are called, nearest first. */
  names: string[];
  text: string;
}

export const isShown = (control: Control): boolean => control.visibility === 'shown';
export const isEntry = ({ kind }: Control): boolean => kind === 'text' || kind === 'password';
export const isPressable = ({ kind }: Control): boolean => kind === 'button' || kind === 'link';

/** The group around one field: from the button that ends the form before it, to its own button. */
export function groupAround(anchor: Control, { controls, regions }: Observation): Group {
  const present = controls.filter(
    (each) =>
      each === anchor ||
      isShown(each) ||
      (each.visibility === anchor.visibility && !isShown(anchor)) ||
      isStyledBox(each),
  );
  const peers = present.filter((each) => each.form === anchor.form);
  const at = peers.indexOf(anchor);
  const start = peers.findLastIndex((each, index) => index < at && endsForm(each)) + 1;
  const ending = peers.findIndex((each, index) => index > at && endsForm(each));
  const run = peers.slice(start, ending < 0 ? undefined : ending + 1);

  const submit = chooseSubmit(anchor, present);
  const candidates = run.filter((each) => each === anchor || (isField(each) && !isSearch(each)));
  const fields = withinReach(anchor, candidates, submit, peers);
  const core = Math.max(...[...fields, submit ?? anchor].map((each) => distance(anchor, each)));
  const strangers = present.filter((each) => isEntry(each) && !fields.includes(each));
  const limit = Math.min(core + 4, anchor.regions.length - 2, ...strangers.map((each) => distance(anchor, each)));
  const own = anchor.regions.slice(0, Math.max(limit, 0));
  const form = strangers.some((each) => each.form === anchor.form && each.kind === 'password')
    ? undefined
    : anchor.form;

  const first = present.indexOf(fields[0] ?? anchor);
  const last = present.indexOf(fields.at(-1) ?? anchor);
  const before = upTo(present.slice(0, first).reverse(), isEntry, 8);
  const after = upTo(present.slice(last + 1), isEntry, 8);
  const isNear = (each: Control) => distance(anchor, each) <= core + 3;
  return {
    fields,
    submit,
    actions: [...present.slice(first, last), ...after.filter(isNear)].filter(isPressable),
    headings: before.filter((each) => each.kind === 'heading').map((each) => each.label),
    names: [...new Set([form ?? [], own].flat())].map((index) => regions[index]?.names ?? ''),
    text: own.map((index) => regions[index]?.text ?? '').findLast((text) => text && text.length < 1000) ?? '',
  };
}

/** Another site's account, a passkey, a mailed link or single sign-on. */
export function isOtherWayIn({ label, names }: Control): boolean {
  if (SOCIAL.in(label || names) || SINGLE_SIGN_ON.in(label) || PASSWORDLESS.in(label)) return true;
  return SIGN_IN.in(label) && WITH.in(label) && !PASSWORD.in(label) && !OWN_ACCOUNT.in(label);
}

export function isSearch({ type, name, label }: Control): boolean {
  return type === 'search' || SEARCH.in(name, label);
}

/** How many levels up from `from` the two meet. */
export function distance(from: Control, to: Control): number {
  return from.regions.findIndex((region) => to.regions.includes(region));
}

function chooseSubmit(anchor: Control, present: Control[]): Control | undefined {
  const at = present.indexOf(anchor);
  const inForm = (each: Control) => anchor.form !== undefined && each.form === anchor.form;
  const after = present.slice(at + 1);
  // Whatever follows the fields of the next form belongs to them.
  const ending = after.findIndex(endsForm);
  const stop = after.findIndex(
    (each, index) => isEntry(each) && (each.form !== anchor.form || (ending >= 0 && index > ending)),
  );
  const following = after.slice(0, stop < 0 ? undefined : stop).filter((each, index) => index < 25 || inForm(each));
  const preceding = present.slice(0, at).filter((each) => inForm(each) && isNative(each));
  const scored = (list: Control[]) =>
    list
      .filter((each) => isPressable(each) || each.kind === 'words')
      .map((each) => ({ each, score: submitScore(each, inForm(each), anchor) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)[0]?.each;
  return scored(following) ?? scored(preceding.slice(-1));
}

function submitScore(control: Control, inForm: boolean, anchor: Control): number {
  const { kind, label, names, href } = control;
  if (control.type === 'reset' || control.type === 'tab' || (control.form !== undefined && !inForm)) return 0;
  if (kind === 'words') return SIGN_IN.is(label) || NEXT.is(label) ? 1 : 0;
  const sends = inForm && isNative(control);
  const isLogin = SIGN_IN.in(label) && !FORGOT.in(label);
  if (!SIGN_IN.is(label) && ASIDE.in(label || names) && !(isLogin && sends)) return 0;
  // A site may call its own form "Sign in with LDAP"; any other button that sends it comes first.
  if (isOtherWayIn(control)) return sends && !SOCIAL.in(label || names) ? 0.5 : 0;
  const leaves = kind === 'link' && /^https?:[^#]*$/.test(href);
  const isOther = [SIGN_UP, FORGOT, CHANGE, NEWSLETTER].some((words) => words.in(label));
  if (leaves) return (SIGN_IN.is(label) || NEXT.is(label)) && !HAVE_LEFT(control, anchor) ? 0.8 : 0;
  const said = isLogin ? 5 : NEXT.in(label) ? 4 : isOther ? 1 : SIGN_IN.in(names) || NEXT.in(names) ? 2 : 0;
  const shape = sends ? 6 : control.type === 'submit' || control.type === 'button' ? 1.5 : 0;
  const outside = anchor.form !== undefined && !inForm ? 1 : 0;
  if (!sends && (FORGOT.in(label) || (!said && !label))) return 0;
  return said + shape - outside - (sends ? 0 : Math.min(distance(anchor, control), 8) / 10);
}

const HAVE_LEFT = (control: Control, anchor: Control) => control.form !== anchor.form || distance(anchor, control) > 4;

function endsForm(control: Control): boolean {
  const { kind, label, names } = control;
  if (kind !== 'button' || control.type === 'tab' || ASIDE.in(label || names) || isOtherWayIn(control)) return false;
  if (FORGOT.in(label) && !isNative(control)) return false;
  return (
    (isNative(control) && (!!label || control.type === 'image')) ||
    [SIGN_IN, SIGN_UP, NEWSLETTER, SEARCH].some((words) => words.in(label))
  );
}

/** Leaves out fields that share only a page with the anchor, where no form of its own ties them together. */
function withinReach(anchor: Control, fields: Control[], submit: Control | undefined, peers: Control[]): Control[] {
  const wrapsPage = peers.filter((each) => each.kind === 'link').length > 12;
  if (anchor.form !== undefined && !wrapsPage) return fields;
  const previous = fields.slice(0, fields.indexOf(anchor)).findLast(isEntry);
  const needed = anchor.kind === 'password' ? [previous, submit] : [submit];
  const reach = Math.max(1, ...needed.map((each) => (each ? distance(anchor, each) : 0)));
  return fields.filter((each) => distance(anchor, each) <= reach);
}

function upTo(list: Control[], stop: (control: Control) => boolean, most: number): Control[] {
  const end = list.findIndex(stop);
  return list.slice(0, end < 0 ? most : Math.min(end, most));
}

const isNative = ({ type }: Control) => type === 'submit' || type === 'image';
const isField = (control: Control) => isEntry(control) || control.kind === 'checkbox' || control.kind === 'other-field';
// A styled checkbox hides the real one.
const isStyledBox = ({ kind, visibility }: Control) => kind === 'checkbox' && visibility === 'concealed';
