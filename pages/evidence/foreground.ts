import type { Control } from '../../browser/in-page/controls.js';
import { controlsOf, oncePerSnapshot, type PageSnapshot } from '../../browser/snapshot.js';
import { isEntry, isField, isPressable, isSearch, isShown } from '../form/controls.js';
import { words } from '../language/words.js';
import { isSentence, lengthOf, pressables, signsOut } from './traits.js';

/** What a page puts before its reader: a dialog that covers the rest, or else its content without the menus. */
export interface Foreground {
  isDialog: boolean;
  heading: string;
  lines: string[];
  buttons: Control[];
  links: Control[];
  fields: Control[];
}

export const foregroundOf = oncePerSnapshot((page): Foreground => {
  const dialog = coveringDialog(page);
  const inNotice = new Set(
    page.frames.flatMap(({ controls, regions }) =>
      controls.filter((each) =>
        each.regions.some((index) => regions[index]?.overlay && isAboutCookies(regions[index].text)),
      ),
    ),
  );
  const menu = unmarkedMenu(page);
  // A styled checkbox hides the real one.
  const isThere = (each: Control) => isShown(each) || (each.kind === 'checkbox' && each.visibility === 'concealed');
  const controls = (
    dialog?.controls ?? controlsOf(page).filter((each) => !each.area && !inNotice.has(each) && !menu.includes(each))
  ).filter(isThere);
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

/** How many links and buttons the page has around its content, the footer aside. */
export function menuSize(page: PageSnapshot): number {
  const { buttons, links } = foregroundOf(page);
  return pressables(page).filter((each) => each.area !== 'footer' && ![...buttons, ...links].includes(each)).length;
}

/** So few controls that they might all answer one question. */
export function isSmall({ buttons, links, fields }: Foreground): boolean {
  const forms = new Set(fields.filter(isEntry).map(({ form }) => form));
  return buttons.length <= 4 && links.length <= 4 && fields.length <= 8 && forms.size <= 1;
}

/** What the content's text is, its heading and labels aside. A step or a notice explains; an account shows data. */
export function kindOfText({ heading, lines, fields }: Foreground): 'none' | 'prose' | 'data' {
  const isLabel = (line: string) => !isSentence(line) && fields.some(({ label }) => label && line.includes(label));
  const text = lines.filter((line) => line !== heading && !isLabel(line));
  if (text.length === 0) return 'none';
  return lengthOf(text.filter(isSentence)) >= 0.7 * lengthOf(text) ? 'prose' : 'data';
}

/** The links that stand beside a sign-out control, on a page that does not mark its menu as one. */
function unmarkedMenu(page: PageSnapshot): Control[] {
  return page.frames.flatMap(({ controls }) => {
    const signOut = controls.find((each) => isPressable(each) && !each.area && signsOut(each));
    const inside = (region: number) => controls.filter(({ regions }) => regions.includes(region));
    const nearest = signOut?.regions.find((region) => inside(region).length > 1);
    const around = nearest === undefined ? [] : inside(nearest);
    return around.every((each) => each.kind === 'link' || each === signOut) ? around : [];
  });
}

export function isAboutCookies(text: string): boolean {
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
