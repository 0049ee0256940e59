import type { Frame, Page } from '@playwright/test';
import { unrecorded } from '../../browser/internals/unrecorded.js';
import { findForms } from '../form/find.js';
import { within } from '../../common/wait.js';
import type { Settings } from '../../common/settings/schema.js';
import { readDocument, type DocumentText } from './read-document.js';

/** What a page shows at one moment, its frames included. */
export interface Sight extends DocumentText {
  url: string;
  /** The fields of the login form, if one is showing. */
  form: 'none' | 'username' | 'password' | 'both';
  asksForCode: boolean;
}

const FRAME_WAIT_MS = 1000;
const CHALLENGE_FRAME = /\/cdn-cgi\/challenge-platform\/|captcha/;

/** Undefined while the page is between two documents. */
export async function look(page: Page, settings: Settings): Promise<Sight | undefined> {
  const main = await read(page.mainFrame());
  if (!main) return undefined;
  // After the text, so that a new document's text is never paired with the old document's fields.
  const [{ login: form, code }, ...frames] = await Promise.all([
    findForms(page, settings),
    ...page
      .frames()
      .filter((frame) => frame.parentFrame() && frame.url() && !CHALLENGE_FRAME.test(frame.url()))
      .slice(0, 10)
      .map((frame) => within(FRAME_WAIT_MS, read(frame))),
  ]);
  return {
    ...frames.filter((frame) => frame !== undefined).reduce(merge, main),
    url: page.url(),
    form: !form ? 'none' : !form.password ? 'username' : form.username ? 'both' : 'password',
    asksForCode: !!code,
  };
}

/** A page that shows nothing. */
export function blankSight(url: string): Sight {
  const text = { lines: [], content: [], alerts: [], unseen: [], controls: [], storage: [], title: '', heading: '' };
  return { ...text, url, spinner: false, invalidInput: false, inTransit: false, form: 'none', asksForCode: false };
}

async function read(frame: Frame): Promise<DocumentText | undefined> {
  // The browser's own error page is not the site's words.
  if (frame.url().startsWith('chrome-error:')) return blankSight(frame.url());
  return unrecorded(frame, () => frame.evaluate(readDocument)).catch(() => undefined);
}

function merge(page: DocumentText, frame: DocumentText): DocumentText {
  return {
    ...page,
    heading: page.heading || frame.heading,
    lines: [...page.lines, ...frame.lines],
    content: [...page.content, ...frame.content],
    alerts: [...page.alerts, ...frame.alerts],
    unseen: [...page.unseen, ...frame.unseen],
    controls: [...page.controls, ...frame.controls],
    storage: [...page.storage, ...frame.storage],
    spinner: page.spinner || frame.spinner,
    invalidInput: page.invalidInput || frame.invalidInput,
  };
}
