import { isDownload } from '../../browser/network-log.js';
import type { Evidence } from '../evidence/evidence.js';
import { codeAskedFor, codePrompt } from '../screens/code.js';
import { demand } from '../screens/demand.js';
import { httpSignIn } from '../screens/http-sign-in.js';
import { challengePage, robotBox, widget } from '../screens/human-check.js';
import { awaitingAnswer, stillWorking } from '../screens/loading.js';
import { emptyForm, filledForm, givenForm } from '../screens/login-form.js';
import { noForm } from '../screens/no-form.js';
import { offer } from '../screens/offer.js';
import { failedRequest, outageNotice, unansweredRequest } from '../screens/outage.js';
import { formAgain, refusalByForm, refusalInWords, usernameRefused, usersOwnWords } from '../screens/refusal.js';
import type { Rule, Screen } from '../screens/screen.js';
import { askVision } from '../screens/unknown.js';
import { unusableForm } from '../screens/unsupported.js';
import { waitingRoom } from '../screens/waiting-room.js';
import { wayIn } from '../screens/way-in.js';
import { session, successSetting } from './session.js';

// In each list the first rule that knows the screen decides.

const HUMAN_CHECKS = { awaitingAnswer, challengePage, widget, robotBox };

const TO_THE_FORM = {
  awaitingAnswer,
  challengePage,
  waitingRoom,
  failedRequest,
  httpSignIn,
  unusableForm,
  usernameRefused,
  outageNotice,
  wayIn,
  emptyForm,
  widget,
  robotBox,
  filledForm,
  codePrompt,
  givenForm,
};

/** Every rule against `up` comes before the proof of a session. */
const AFTER_THE_DETAILS = {
  awaitingAnswer,
  challengePage,
  waitingRoom,
  widget,
  usersOwnWords,
  failedRequest,
  successSetting,
  offer,
  codePrompt,
  demand,
  refusalInWords,
  refusalByForm,
  unansweredRequest,
  stillWorking,
  codeAskedFor,
  formAgain,
};

/** A screen, and the name of the rule that knew it. */
export type Judgement = Screen & { rule: string };

/** The one judge: a pure function of the evidence, for the stock flow and users' flows alike. */
export function judge(evidence: Evidence, stage: 'to the form' | 'after the details'): Judgement {
  if (stage === 'to the form') return firstOf(TO_THE_FORM, evidence) ?? { ...noForm(evidence), rule: 'noForm' };
  // A file in place of a page leaves the old page on show, which then says nothing.
  const rules = isDownload(evidence.landing) ? {} : AFTER_THE_DETAILS;
  const judgement = firstOf(rules, evidence) ?? session(evidence);
  return { ...judgement, ...askVision(judgement, evidence) };
}

export function judgeHumanCheck(evidence: Evidence): Judgement | undefined {
  return firstOf(HUMAN_CHECKS, evidence);
}

function firstOf(rules: Record<string, Rule>, evidence: Evidence): Judgement | undefined {
  for (const [rule, knows] of Object.entries(rules)) {
    const screen = knows(evidence);
    if (screen) return { ...screen, rule };
  }
  return undefined;
}
