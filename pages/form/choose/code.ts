import type { Control, Observation } from '../observe.js';
import { CAPTCHA, CODE, CODE_CONTEXT, ONE_TIME_CODE, OTHER_CODE } from '../words/fields.js';
import { isEntry, isSearch, isShown } from './control.js';
import { groupAround } from './groups.js';

export interface CodeBoxes<Frame> {
  frame: Frame;
  /** One box, or one for each digit. */
  boxes: Control[];
  submit?: Control;
  text: string;
}

/** A form that asks for a one-time code and nothing else. */
export function chooseCode<Frame extends Observation>(frames: Frame[]): CodeBoxes<Frame> | undefined {
  for (const frame of frames) {
    // Widgets that draw six boxes often type into one transparent input.
    const usable = (each: Control) =>
      isShown(each) || (each.visibility === 'concealed' && each.autocomplete === 'one-time-code');
    for (const box of frame.controls.filter((each) => isEntry(each) && usable(each) && !isSearch(each))) {
      const group = groupAround(box, frame);
      const entries = group.fields.filter((each) => isEntry(each) && !((each.readOnly || each.disabled) && each.value));
      const text = [...group.headings.slice(0, 1), group.text || frame.text].join(' ');
      const boxes = digitBoxes(box, entries, text) ?? (asksForCode(box, text) ? [box] : undefined);
      const others = entries.filter(
        (each) => !boxes?.includes(each) && isShown(each) && !OTHER_CODE.in(each.label, each.name),
      );
      if (boxes && others.length === 0) return { frame, boxes, submit: group.submit, text };
    }
  }
  return undefined;
}

function digitBoxes(first: Control, entries: Control[], text: string): Control[] | undefined {
  const alike = entries.filter((each) => each.type === first.type && isShown(each));
  if (alike.length < 4 || alike.length > 8) return undefined;
  const single = alike.slice(1).every((each) => each.maxLength === 1);
  const unnamed = new Set(alike.slice(1).map((each) => (each.label + each.name).replace(/\d/g, ''))).size === 1;
  return single || (unnamed && (ONE_TIME_CODE.in(text) || CODE.in(text))) ? alike : undefined;
}

function asksForCode({ label, names, name, autocomplete, maxLength }: Control, text: string): boolean {
  if (CAPTCHA.in(label, names) || (OTHER_CODE.in(label, name) && !ONE_TIME_CODE.in(label, name))) return false;
  if (autocomplete === 'one-time-code' || ONE_TIME_CODE.in(label, names)) return true;
  const sized = maxLength >= 6 && maxLength <= 8;
  if (CODE.in(label, names)) return sized || ONE_TIME_CODE.in(text) || CODE_CONTEXT.in(text);
  return sized && ONE_TIME_CODE.in(text);
}
