import type { Control, Observation } from '../observe.js';
import { ACCEPT, ACKNOWLEDGE, ALL, CHOOSE, CLOSE, COOKIES, KEEP_CHOICE, PAY, REFUSE } from '../words/consent.js';
import { SIGN_IN } from '../words/purposes.js';
import { SOCIAL } from '../words/ways-in.js';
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
      frame.controls.flatMap((control): Dismissal<Frame> | [] => {
        if (!isPressable(control) || !isShown(control) || control.disabled || control.covered) return [];
        const floats = control.regions.some((index) => frame.regions[index]?.overlay);
        const choice = choiceOf(control);
        const notice = choice && cookieNoticeAround(control, frame);
        if (!choice || notice === undefined) {
          return closesOverlay(control, frame) ? { frame, control, choice: 'close', floats, ticked: [] } : [];
        }
        const boxes = frame.controls.filter((each) => each.kind === 'checkbox' && each.regions.includes(notice));
        const ticked = boxes.filter((each) => choice === 'keep-choice' && each.checked && !each.disabled);
        return { frame, control, choice, floats, ticked };
      }),
    )
    .sort((a, b) => rank(a) - rank(b));
}

function choiceOf(control: Control): Dismissal<unknown>['choice'] | undefined {
  const { label } = control;
  if (label.length > 70 || PAY.in(label) || SIGN_IN.in(label) || SOCIAL.in(label)) return undefined;
  if (REFUSE.in(label) && !/\bsell\b/i.test(label)) return 'refuse';
  if (KEEP_CHOICE.in(label) && !ALL.in(label)) return 'keep-choice';
  if (ACCEPT.in(label)) return 'accept';
  if (CHOOSE.in(label)) return leadsAway(control) ? undefined : 'choose';
  return saysClose(control) ? 'close' : undefined;
}

/** The widest region around a button that speaks of cookies and holds no part of a login. */
function cookieNoticeAround(control: Control, page: Observation): number | undefined {
  return control.regions.findLast((index, depth) => {
    if (page.controls.some((each) => isEntry(each) && isShown(each) && each.regions.includes(index))) return false;
    // The whole document is a notice only when it has little else, as in a frame or on a page of its own.
    if (depth >= control.regions.length - 2) return COOKIES.in(page.text, page.title) && page.controls.length < 40;
    return COOKIES.in(page.regions[index]?.names, page.regions[index]?.text, control.label);
  });
}

/** Of a promotion or an announcement, and not of the login's own dialog. */
function closesOverlay(control: Control, page: Observation): boolean {
  const overlay = control.regions.find((index) => page.regions[index]?.overlay);
  if (overlay === undefined || !(saysClose(control) || ACKNOWLEDGE.is(control.label))) return false;
  const holdsPassword = page.controls.some((each) => each.kind === 'password' && each.regions.includes(overlay));
  return !holdsPassword && !SIGN_IN.in(page.regions[overlay]?.text.slice(0, 60));
}

function saysClose({ label, names }: Control): boolean {
  return label.length < 30 && (CLOSE.in(label || names) || /^[×✕✖]/.test(label));
}
