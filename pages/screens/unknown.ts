import { controlsOf } from '../../browser/snapshot.js';
import type { Evidence } from '../evidence/evidence.js';
import { showsLoginForm } from '../evidence/traits.js';
import { askFallback } from './no-form.js';
import { declining } from './offer.js';
import { HOLD, type ActionTools, type Screen } from './screen.js';

/** An unknown screen gets a remembered way to decline, or else goes to vision, which may name it and find one. */
export function askVision(screen: Screen, evidence: Evidence): Partial<Screen> | undefined {
  const { page, tried, seenByVision } = evidence;
  if (screen.kind !== 'unknown' || screen.action) return undefined;
  const where = `${page.url} under "${page.heading}"`;
  if (seenByVision?.where === where) {
    const { outcome } = seenByVision;
    const isDemand = outcome.reason === 'action-needed';
    return {
      outcome,
      holdMs: HOLD.none,
      handOff: isDemand ? 'demand' : undefined,
      accepted: isDemand || outcome.verdict === 'up',
    };
  }

  const way = controlsOf(page).find(({ mark }) => mark === 'decline');
  const name = `ask about ${where}`;
  // A mark counts only on the screen that it was found for.
  if (tried.includes(name)) return (way && declining(way, evidence)) ?? { holdMs: HOLD.none };
  const run = async (tools: ActionTools) => {
    const { attempt, fallback } = tools;
    attempt.marks.splice(0, Infinity, ...attempt.marks.filter(({ mark }) => mark !== 'decline'));
    const mayDecline = !showsLoginForm(evidence);
    if (mayDecline && (await askFallback(tools, 'remembered', 'decline'))) return;
    const outcome = await fallback.read(evidence, !!screen.unproven);
    if (outcome !== 'offer') attempt.progress.seenByVision = outcome && { where, outcome };
    else if (mayDecline) await askFallback(tools, 'locate', 'decline');
  };
  return { action: { name, run } };
}
