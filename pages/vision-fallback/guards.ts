import type { LoginAttempt } from '../attempt.js';
import { showsCheck } from '../human-check/human-check.js';

const SECRET_FIELD = /pass|pwd|secret|token|otp|2fa|mfa|one.?time|verif|code|\bpin\b/i;
const NAMING_ATTRIBUTES = ['type', 'name', 'id', 'autocomplete', 'aria-label', 'placeholder'];
const HUMAN_CHECK =
  /captcha|turnstile|not a (ro)?bot|(you are|you['’]re|i am|i['’]m) (a )?human|human (check|verification)|(cloudflare|bot|security) (check|challenge|widget)|(slider?|image|picture) puzzle|puzzle piece|(solve|complete) (the|this) (puzzle|challenge)/i;
const PICTURES = ['img', 'canvas', 'svg'];

interface PointedElement {
  tag: string;
  attributes: Record<string, string | undefined>;
  value: string;
}

/**
 * Whether to mask an element though it holds no known secret: a password or code field, or a site's own puzzle.
 * An empty field stays, because its placeholder is how it is recognised.
 */
export function isHiddenFromVision({ tag, attributes, value }: PointedElement): boolean {
  if (PICTURES.includes(tag)) return ['id', 'class', 'alt'].some((name) => HUMAN_CHECK.test(attributes[name] ?? ''));
  if (!value || ['submit', 'button', 'reset', 'checkbox', 'radio'].includes(attributes.type ?? '')) return false;
  const looksLikeCode = attributes.maxlength === '1' || /^\d{3,4}[ -]?\d{3,4}$/.test(value);
  return looksLikeCode || NAMING_ATTRIBUTES.some((name) => SECRET_FIELD.test(attributes[name] ?? ''));
}

/**
 * Keeps vision away from human checks. Their widgets are always masked. A page whose check is still to be passed is
 * not sent at all, unless `besideWidget` says that the question is about something else on it.
 */
export function humanCheckLimits(attempt: LoginAttempt, besideWidget: boolean) {
  const boxes = () => attempt.challenges.boxes(attempt.page);
  return {
    refuseQuestion: (question: string) =>
      HUMAN_CHECK.test(question) ? 'It is never pointed at a human check or a puzzle.' : undefined,
    async refusePage() {
      if (!(await showsCheck(attempt))) return undefined;
      if (besideWidget && (await boxes()).length > 0) return undefined;
      return 'The page shows a human check, which it is never pointed at. Call humanCheck.pass() first.';
    },
    boxes,
  };
}
