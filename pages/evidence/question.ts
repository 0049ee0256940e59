import type { Control } from '../../browser/in-page/controls.js';
import { controlsOf, oncePerSnapshot, type PageSnapshot } from '../../browser/snapshot.js';
import { isEntry, isField, isPressable, isSearch, isShown } from '../form/controls.js';
import { words } from '../language/words.js';
import { newLines, pressables, signsOut } from './traits.js';

/** What a page puts before its reader: a dialog that covers the rest, or else its content. */
export interface Foreground {
  isDialog: boolean;
  heading: string;
  lines: string[];
  buttons: Control[];
  links: Control[];
  fields: Control[];
}

/** A page with this many new links and buttons, besides those of a question, is a place to be. */
export const MANY_WAYS_ON = 4;

export const foregroundOf = oncePerSnapshot((page): Foreground => {
  const dialog = coveringDialog(page);
  const inNotice = new Set(
    page.frames.flatMap(({ controls, regions }) =>
      controls.filter((each) =>
        each.regions.some((index) => regions[index]?.overlay && isAboutCookies(regions[index].text)),
      ),
    ),
  );
  // A styled checkbox hides the real one.
  const isThere = (each: Control) => isShown(each) || (each.kind === 'checkbox' && each.visibility === 'concealed');
  const controls = (dialog?.controls ?? controlsOf(page).filter((each) => !each.area && !inNotice.has(each))).filter(
    isThere,
  );
  const searchForms = controls.filter((each) => isEntry(each) && isSearch(each)).flatMap(({ form }) => form ?? []);
  const searches = ({ form, label }: Control) =>
    (form !== undefined && searchForms.includes(form)) || words.search.is(label);
  const answers = controls.filter((each) => isPressable(each) && !signsOut(each) && !each.opensMenu && !searches(each));
  const lines = dialog ? page.content.filter((line) => dialog.text.includes(line.slice(0, 80))) : page.content;
  return {
    isDialog: !!dialog,
    heading: dialog ? (controls.find(({ kind }) => kind === 'heading')?.label ?? lines[0] ?? '') : page.heading,
    lines,
    buttons: answers.filter(({ kind }) => kind === 'button'),
    links: answers.filter(({ kind }) => kind === 'link'),
    fields: controls.filter((each) => isField(each) && !isSearch(each)),
  };
});

/** So few controls that they might all answer one question. */
export function isSmall({ buttons, links, fields }: Foreground): boolean {
  const forms = new Set(fields.filter(isEntry).map(({ form }) => form));
  return buttons.length <= 4 && links.length <= 4 && fields.length <= 8 && forms.size <= 1;
}

/** Whether the page's only controls answer one question, which makes it a step and no destination. Needs no words. */
export function asksOneQuestion(page: PageSnapshot): 'surely' | 'perhaps' | undefined {
  const front = foregroundOf(page);
  const { heading, lines, buttons, links, fields } = front;
  if (front.isDialog || !isSmall(front)) return undefined;
  const hasQuestionMark = [heading, lines.at(-1) ?? ''].some((line) => /[?？؟]$/.test(line));
  if (buttons.length === 0) return hasQuestionMark && links.length === 2 ? 'surely' : undefined;

  const isAnswer = ({ label }: Control) =>
    [words.accept, words.yes, words.continue, words.decline].some((list) => list.is(label));
  if (hasQuestionMark || buttons.some(isAnswer) || fields.some((each) => each.kind === 'checkbox' && each.required))
    return 'surely';
  const hasSentence = lines.some((line) => line !== heading && (line.length >= 40 || /.{12}[.!。।]$/.test(line)));
  const forms = buttons.flatMap(({ form }) => form ?? []);
  const isChoice = new Set(forms).size < forms.length;
  if (isChoice && hasSentence && !fields.some(isEntry)) return 'surely';
  const isAsked = forms.length > 0 ? hasSentence || links.length > 0 : hasSentence && buttons.length > 1;
  return fields.length > 0 || isChoice || isAsked ? 'perhaps' : undefined;
}

/** How many links and buttons lead on from the page, that none of the `others` has and that answer no question. */
export function waysOn(page: PageSnapshot, ...others: (PageSnapshot | undefined)[]): number {
  const front = foregroundOf(page);
  const answers = asksOneQuestion(page) ? [...front.buttons, ...front.links] : [];
  const labels = (controls: Control[]) => controls.map(({ label, names }) => label || names);
  const own = pressables(page).filter((each) => each.area !== 'footer' && !signsOut(each) && !answers.includes(each));
  return new Set(newLines(labels(own), ...others.map((other) => labels(pressables(other))))).size;
}

function isAboutCookies(text: string): boolean {
  return text.length < 1000 && /cookie/i.test(text);
}

function coveringDialog(page: PageSnapshot): { controls: Control[]; text: string } | undefined {
  for (const { controls, regions } of page.frames) {
    const shown = controls.filter(isShown);
    const floating = shown
      .filter((each) => isPressable(each) && !each.covered)
      .flatMap((each) => each.regions.findLast((index) => regions[index]?.overlay) ?? []);
    for (const index of new Set(floating)) {
      // Only what is in the viewport can be seen to be covered, and that is mostly what comes first.
      const behind = shown.filter((each) => !each.regions.includes(index)).slice(0, 10);
      const text = regions[index]?.text ?? '';
      if (2 * behind.filter(({ covered }) => covered).length <= behind.length || isAboutCookies(text)) continue;
      return { controls: controls.filter((each) => each.regions.includes(index)), text };
    }
  }
  return undefined;
}
