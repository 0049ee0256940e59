import type { Control, Observation } from '../observe.js';
import { ACCEPT, CHOOSE, CLOSE, COOKIES, KEEP_CHOICE, PAY, REFUSE } from '../words/consent.js';
import { SIGN_IN } from '../words/purposes.js';
import { isEntry, isPressable, isShown, leadsAway } from './control.js';

/** Least permissive first. */
const CHOICES = ['refuse', 'keep-choice', 'choose', 'close', 'accept'] as const;

export interface Dismissal<Frame> {
  frame: Frame;
  control: Control;
  choice: (typeof CHOICES)[number];
  /** Whether the notice lies over the page. */
  floats: boolean;
  /** Optional cookies that are ticked, to untick first. */
  ticked: Control[];
}

/** The buttons that would clear a cookie wall or another overlay, best first. */
export function chooseDismissals<Frame extends Observation>(frames: Frame[]): Dismissal<Frame>[] {
  const rank = ({ choice, floats }: Dismissal<Frame>) => CHOICES.indexOf(choice) + (floats ? 0 : CHOICES.length);
  return frames
    .flatMap((frame) =>
      frame.controls.flatMap((control) => {
        const choice =
          isPressable(control) && isShown(control) && !control.disabled && !control.covered && choiceOf(control);
        const notice = choice ? noticeAround(control, frame, choice) : undefined;
        if (!choice || notice === undefined) return [];
        const isTicked = (each: Control) =>
          each.checked && !each.disabled && each.kind === 'checkbox' && each.regions.includes(notice);
        const floats = control.regions.some((index) => frame.regions[index]?.overlay);
        return {
          frame,
          control,
          choice,
          floats,
          ticked: choice === 'keep-choice' ? frame.controls.filter(isTicked) : [],
        };
      }),
    )
    .sort((a, b) => rank(a) - rank(b));
}

function choiceOf(control: Control): Dismissal<unknown>['choice'] | undefined {
  const { label, names } = control;
  if (label.length > 70 || PAY.in(label) || SIGN_IN.in(label)) return undefined;
  if (REFUSE.in(label) && !/\bsell\b/i.test(label)) return 'refuse';
  if (KEEP_CHOICE.in(label)) return 'keep-choice';
  if (CHOOSE.in(label)) return leadsAway(control) ? undefined : 'choose';
  if (CLOSE.in(label || names) || /^[×✕✖]/.test(label)) return 'close';
  return ACCEPT.in(label) ? 'accept' : undefined;
}

/** The widest region around a button that is a notice and holds no part of a login. */
function noticeAround(control: Control, page: Observation, choice: string): number | undefined {
  const holds = (index: number, test: (each: Control) => boolean) =>
    page.controls.some((each) => test(each) && isShown(each) && each.regions.includes(index));
  return control.regions.findLast((index, depth) => {
    const { names = '', overlay = false, text = '' } = page.regions[index] ?? {};
    if (choice === 'close' && overlay && !SIGN_IN.in(text.slice(0, 60)))
      return !holds(index, (each) => each.kind === 'password');
    if (holds(index, isEntry)) return false;
    // The whole document is a notice only when it says little else, as in a frame or on a page of its own.
    if (depth >= control.regions.length - 2)
      return page.text.length < 1000 && COOKIES.in(page.text, page.title) && page.controls.length < 25;
    return COOKIES.in(names, text, control.label);
  });
}
