import type { Evidence } from './evidence.js';
import { meaningOf, quote } from './meaning.js';
import { novel, showsSignOut } from './page-traits.js';
import { readReply } from './reply.js';
import { BACKEND_ERROR, PROGRAM_FAULT } from './words/outage.js';

/** A lone password box beside a new sign-out control belongs to a signed-in page. */
export function formIsShowing({ before, now }: Evidence): boolean {
  if (now.form === 'none') return false;
  return now.form === 'both' || !showsSignOut(now) || showsSignOut(before);
}

/** What the site has said in reply to the login. */
export function messages(evidence: Evidence): string[] {
  const { before, now, passing, login } = evidence;
  const reply = readReply(login?.reply);
  const refused = reply.granted === false || (login?.status ?? 0) >= 400;
  if (!formIsShowing(evidence)) return refused && login?.certain ? [...reply.remarks, ...now.content.slice(0, 20)] : [];

  const fresh = novel(now.lines, before?.lines);
  const alerts = [...novel(now.alerts, before?.alerts), ...passing];
  // Another page's standing text is new as well, so marked-up messages go first.
  const shown = meaningOf(alerts) || fresh.length > 30 ? alerts : [...alerts, ...fresh];
  const faults = fresh.slice(0, 30).filter((line) => BACKEND_ERROR.test(line));
  const leaks = novel(now.unseen, before?.unseen).filter((line) => PROGRAM_FAULT.test(line));
  return [...shown, ...reply.remarks, ...faults, ...leaks];
}

export function saying({ before, now, passing }: Evidence): string {
  const [line] = [...passing, ...novel(now.alerts, before?.lines), ...novel(now.content, before?.lines)];
  return line ? `, and the site says ${quote(line)}` : '';
}
