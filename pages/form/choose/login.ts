import type { Control, Observation } from '../observe.js';
import { CAPTCHA, EXTRA, USERNAME } from '../words/fields.js';
import { isCodeBox, isIncidental, isShown, isStandIn } from './control.js';
import { passwordEvidence, REFUTED, usernameStepEvidence } from './evidence.js';
import { groupAround, type Group } from './groups.js';

/** A login form, or with no password its first step. */
export interface Login<Frame extends Observation = Observation> {
  frame: Frame;
  username?: Control;
  /** May be a text box that stands in for the password box until it has the focus. */
  password?: Control;
  /** A box for a one-time code in the same form. */
  code?: Control;
  submit?: Control;
  /** From the page alone; below zero only when a selector insists on this form. */
  evidence: number;
  /** The page says that it is another kind of form. */
  refuted: boolean;
}

/** The best login form that a person can see. */
export function chooseLogin<Frame extends Observation>(frames: Frame[]): Login<Frame> | undefined {
  const rank = ({ frame, username, password, submit, evidence }: Login) =>
    evidence +
    (frame === frames[0] ? 3 : 0) +
    100 * [username, password, submit].filter((each) => each?.pin).length +
    (password ? 20 : 0) +
    (password?.kind === 'password' ? 1 : 0) +
    (username ? 1 : 0) -
    ((password ?? username)?.covered ? 4 : 0) -
    ([username, password].some((each) => each && !isShown(each)) ? 50 : 0);
  return frames
    .flatMap((frame) =>
      frame.controls.filter((each) => isShown(each) || each.pin).flatMap((control) => loginAt(control, frame) ?? []),
    )
    .filter(({ evidence, username, password }) => evidence >= 0 || password?.pin || username?.pin)
    .sort((a, b) => rank(b) - rank(a))[0];
}

export function asksForPassword({ password }: Login): boolean {
  return !!password && !password.disabled;
}

/** Whether the page holds a login form that something has yet to reveal. */
export function hasHiddenLogin(frames: Observation[]): boolean {
  return frames.some((frame) =>
    frame.controls.some(
      (each) => each.kind === 'password' && !isShown(each) && (loginAt(each, frame)?.evidence ?? 0) > 3,
    ),
  );
}

/** Reads the form around a password box, or around a text box that has none. */
export function loginAt<Frame extends Observation>(anchor: Control, frame: Frame): Login<Frame> | undefined {
  const isPassword = anchor.kind === 'password' || anchor.pin === 'password' || isStandIn(anchor);
  if (!isPassword && anchor.kind !== 'text' && anchor.pin !== 'username') return undefined;
  const group = groupAround(anchor, frame);
  const pinned = (pin: Control['pin']) => {
    const matches = frame.controls.filter((each) => each.pin === pin && each.visibility !== 'hidden');
    const own = matches.find(
      (each) =>
        group.fields.includes(each) || each === group.submit || (each.form !== undefined && each.form === anchor.form),
    );
    return own ?? matches.find((each) => each.form === undefined || anchor.pin);
  };
  const submit = pinned('submit') ?? group.submit;
  if (!isPassword) {
    if (group.fields.some((each) => each.kind === 'password' || isStandIn(each))) return undefined;
    if (!anchor.pin && (isIncidental(anchor) || anchor.type === 'search')) return undefined;
    const evidence = usernameStepEvidence(group, anchor, frame);
    return { frame, username: anchor, submit, evidence, refuted: evidence <= REFUTED };
  }
  if (!anchor.pin && isCodeBox(anchor)) return undefined;
  const username = pinned('username') ?? chooseUsername(group, anchor);
  if (anchor.kind !== 'password' && !anchor.pin && !username) return undefined;
  const code = group.fields.find(
    (each) => each !== anchor && each !== username && each.kind !== 'checkbox' && isCodeBox(each),
  );
  const fields = group.fields.filter((each) => each === username || !isStandIn(each));
  const evidence = passwordEvidence({ ...group, fields }, anchor, frame);
  return { frame, username, password: anchor, code, submit, evidence, refuted: evidence < 0 };
}

function chooseUsername({ fields }: Group, password: Control): Control | undefined {
  const at = fields.indexOf(password);
  const score = (field: Control, index: number) => {
    const { label, name, names, autocomplete, type, value } = field;
    const named = USERNAME.in(label, name) ? 3 : USERNAME.in(names, value) ? 1 : 0;
    if (CAPTCHA.in(label, name) || isCodeBox(field) || isStandIn(field)) return 0;
    const declared = /username|email/.test(autocomplete) ? 4 : type === 'email' ? 2 : 0;
    const place = index < at ? 5 - (at - index) / 100 : -2;
    return place + named + declared - (EXTRA.in(label, name) ? 4 : 0) - (field.disabled ? 3 : 0);
  };
  return fields
    .map((field, index) => ({ field, score: field.kind === 'text' ? score(field, index) : 0 }))
    .filter((each) => each.score > 1)
    .sort((a, b) => b.score - a.score)[0]?.field;
}
