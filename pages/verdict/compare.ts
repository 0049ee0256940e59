import type { Page } from '@playwright/test';
import { isDownload, isPending, latestPage, NetworkLog } from '../../browser/network-log.js';
import { blankSnapshot } from '../../browser/snapshot.js';
import { SECOND } from '../../common/duration.js';
import { until } from '../../common/wait.js';
import type { LoginAttempt } from '../attempt.js';
import type { Comparison, Visit } from '../evidence/evidence.js';
import { requestFailure } from '../evidence/requests.js';
import { isInTransit, isLoading, showsLoginForm } from '../evidence/traits.js';
import type { ActionTools } from '../screens/screen.js';

const VISIT_MS = 20 * SECOND;
const QUIET_MS = 1.5 * SECOND;
/** For a page that polls, and is never quiet. */
const LONGEST_WAIT_MS = 10 * SECOND;

/**
 * Loads an address in a new tab of the attempt, and in a context that has not signed in. Nothing is typed or pressed.
 * `inspect` may look at the two pages before they close.
 */
export async function compare(
  { attempt, newVisitor }: Pick<ActionTools, 'attempt' | 'newVisitor'>,
  address: string,
  inspect?: (member: Page, visitor: Page) => Promise<void>,
): Promise<Pick<Comparison, 'member' | 'visitor'>> {
  const visitors = await newVisitor();
  const [memberTab, visitorTab] = await Promise.all([attempt.page.context().newPage(), visitors.newPage()]);
  attempt.network.exclude(memberTab);
  try {
    const [awaitMember, awaitVisitor] = [load(attempt, memberTab, address), load(attempt, visitorTab, address)];
    // The visitor first, so that a form that a timer draws has had as long to appear for the member.
    const visitor = await awaitVisitor(true);
    const member = await awaitMember(false);
    await inspect?.(memberTab, visitorTab);
    return { member, visitor };
  } finally {
    await Promise.allSettled([memberTab.close(), visitors.close()]);
  }
}

/** Starts the load, and gives the function that waits for it. An app may show its form while it looks for a session. */
function load(attempt: LoginAttempt, tab: Page, address: string): (stopAtForm: boolean) => Promise<Visit | undefined> {
  const network = new NetworkLog(tab);
  const began = performance.now();
  const timeoutMs = Math.min(VISIT_MS, attempt.deadline.remainingMs() / 3);
  tab.goto(address, { waitUntil: 'commit', timeout: timeoutMs }).catch(() => undefined);

  const settled = async (stopAtForm: boolean): Promise<{ visit?: Visit } | undefined> => {
    const document = latestPage(network.exchanges);
    if (!document || isPending(document)) return undefined;
    const { status = 0 } = document;
    const download = isDownload(document);
    if (download || (status === 401 && document.headers['www-authenticate']))
      return { visit: { status, download, page: blankSnapshot(document.url) } };
    if (requestFailure(document, [])) return {};
    const page = await attempt.snapshotOf(tab);
    if (!page || page.url === 'about:blank' || isInTransit(page) || latestPage(network.exchanges) !== document)
      return undefined;
    const isOver = performance.now() - began > LONGEST_WAIT_MS;
    // An app may draw all its controls, with a spinner among them, before it asks who is there.
    const isQuiet = network.quietMs() >= QUIET_MS && !page.spinner && page.readyState === 'complete';
    const isStill = !page.frames[0]?.scripted || ((isOver || isQuiet) && !isLoading(page));
    return isStill || (stopAtForm && showsLoginForm({ page })) ? { visit: { status, download, page } } : undefined;
  };
  return async (stopAtForm) => (await until(() => settled(stopAtForm), timeoutMs))?.visit;
}
