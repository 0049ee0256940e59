import type { Control } from '../../browser/in-page/controls.js';
import { oncePerSnapshot, type PageSnapshot } from '../../browser/snapshot.js';
import { isEntry } from '../form/controls.js';
import { isQuestion } from '../language/sentence.js';
import { words } from '../language/words.js';
import { foregroundOf, isAboutCookies, isSmall, kindOfText, type Foreground } from './foreground.js';
import { isSameSite } from './requests.js';
import { isAccountHeading, isBrief, isSentence, newLines, pressables, signsOut } from './traits.js';

// Whether a page is a step on the way to a session, or a place to be.

/** A page with this many new links and buttons, besides those of a question, is a place to be. */
export const MANY_WAYS_ON = 4;

const STEP_NAMES = [
  'terms|tos|eula|consent|agreement|2fa|mfa|t?otp|two.?factor|verify|verification',
  '(change|reset|update|expired).?password|password.?(change|reset|update|expired)',
  'maintenance|unavailable|error|suspended|denied',
];
const STEP_ADDRESS = new RegExp(`[/_-](${STEP_NAMES.join('|')})(\\.\\w+)?/?$`, 'i');

/** Whether the page's only controls answer one question, which makes it a step and no destination. Needs no words. */
export function asksOneQuestion(page: PageSnapshot): 'surely' | 'perhaps' | undefined {
  if (isPlainlyAStep(page)) return 'surely';
  const front = foregroundOf(page);
  const { heading, lines, buttons, links, fields } = front;
  if (front.isDialog || !isSmall(front)) return undefined;
  const hasQuestionMark = [heading, lines.at(-1) ?? ''].some(isQuestion);
  if (buttons.length === 0) return hasQuestionMark && links.length === 2 ? 'surely' : undefined;

  if (hasQuestionMark || buttons.some(isAnswer) || fields.some((each) => each.kind === 'checkbox' && each.required))
    return 'surely';
  const hasSentence = lines.some((line) => line !== heading && isSentence(line));
  const forms = buttons.flatMap(({ form }) => form ?? []);
  const isChoice = new Set(forms).size < forms.length;
  if (isChoice && hasSentence && !fields.some(isEntry)) return 'surely';
  const isAsked = forms.length > 0 ? hasSentence || links.length > 0 : hasSentence && buttons.length > 1;
  return fields.length > 0 || isChoice || isAsked ? 'perhaps' : undefined;
}

/** How many links and buttons lead on within the site, that none of the `others` has and that answer no question. */
export function waysOn(page: PageSnapshot, ...others: (PageSnapshot | undefined)[]): number {
  // Many sites draw their whole menu around a step, and every link in it leads back to the step.
  if (isPlainlyAStep(page)) return 0;
  const front = foregroundOf(page);
  const answers = asksOneQuestion(page) ? [...front.buttons, ...front.links] : [];
  const labels = (controls: Control[]) => controls.map(({ label, names }) => label || names);
  const leaves = ({ href }: Control) => /^(https?|mailto|tel):/.test(href) && !isSameSite(href, page.url);
  const own = pressables(page).filter(
    (each) => each.area !== 'footer' && !signsOut(each) && !leaves(each) && !answers.includes(each),
  );
  return new Set(newLines(labels(own), ...others.map((other) => labels(pressables(other))))).size;
}

/** Programmers name their pages in English, whatever the site's language. */
export function hasStepAddress(page: PageSnapshot): boolean {
  return STEP_ADDRESS.test(page.url.replace(/^\w+:\/\/[^/]*|[?;][^#]*/g, '')) && isSmall(foregroundOf(page));
}

/** Whether a button or a box would agree to something. A link counts only where there is no button. */
export function asksForAgreement({ buttons, links, fields }: Foreground): boolean {
  const accepts = ({ label }: Control) =>
    words.accept.in(label) && !words.continue.starts(label) && !words.acknowledge.is(label);
  if (buttons.length === 0) return links.length <= 2 && links.some(accepts);
  return buttons.some(accepts) || [...buttons, ...fields].some(({ label }) => words.terms.in(label));
}

/** The content is a step and nothing else, unlike that of an account page which has a question among other things. */
const isPlainlyAStep = oncePerSnapshot((page): boolean => {
  const front = foregroundOf(page);
  const { isDialog, lines, buttons, links, fields } = front;
  if (isDialog || buttons.length > 3 || links.length > 6 || lines.some(isAboutCookies)) return false;
  const entries = fields.filter((each) => isEntry(each) && !each.readOnly);
  if (entries.length === 0 && asksForAgreement(front)) return isAboutTerms(front, isBrief(page));
  if (buttons.length === 0) return false;
  if (entries.length > 0 && entries.every(({ kind }) => kind === 'password')) return true;
  const text = kindOfText(front);
  if (links.length > 2 || text === 'data' || isAccountHeading(front.heading)) return false;
  const isAsked = entries.length > 0 ? entries.every(isAnswerBox) : isQuestion(front.heading);
  return isAsked || (text === 'prose' && isOnlyAnswered(front, isBrief(page)));
});

/** As opposed to an invitation or a request that waits on the account's own page. */
function isAboutTerms(front: Foreground, isShort: boolean): boolean {
  const { heading, lines } = front;
  if (words.terms.in(heading)) return true;
  return kindOfText(front) !== 'data' && (!isAccountHeading(heading) || !isShort || words.terms.in(...lines));
}

/** A box for a short code, a picture's letters or the answer to a question. */
function isAnswerBox({ type, label, names, maxLength }: Control): boolean {
  return (
    type !== 'textarea' && (isQuestion(label) || words.captcha.in(label, names) || (maxLength >= 4 && maxLength <= 6))
  );
}

/** Whether a form replies to the text above it, and is not what the account is for, such as "Clock in" or "Add". */
function isOnlyAnswered({ buttons, fields }: Foreground, isShort: boolean): boolean {
  if (buttons.some(({ form }) => form === undefined)) return false;
  const movesOn = (each: Control) => isAnswer(each) || words.next.starts(each.label) || words.change.starts(each.label);
  if (buttons.some(movesOn)) return true;
  const isChoice = ({ kind, type }: Control) => kind === 'checkbox' || type === 'radio';
  return fields.length > 0 ? fields.every(isChoice) : buttons.length > 1 || !isShort;
}

function isAnswer({ label }: Control): boolean {
  return [words.accept, words.yes, words.continue, words.decline].some((list) => list.is(label));
}
