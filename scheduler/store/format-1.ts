import * as z from 'zod';
import { isOutage } from '../policy/password-result.js';
import { NEW_ACCOUNT, newState, NO_OUTAGE, stateSchema, type State } from '../policy/state.js';

const { shape } = stateSchema;

/** state.json as format 1 had it. It reads as the current format. */
export const format1Schema = stateSchema
  .pick({
    totals: true,
    streak: true,
    formSeen: true,
    startedAt: true,
    passwordAt: true,
    inFlight: true,
    ended: true,
    nextAt: true,
    history: true,
    outbox: true,
  })
  .extend({
    format: z.literal(1),
    target: shape.target.pick({ site: true, page: true, fingerprint: true }),
    outage: shape.outage.pick({ downSince: true, attempts: true, failures: true, formless: true, told: true }),
    account: shape.account.pick({ rejections: true, trusted: true }).extend({ justRejected: z.boolean() }),
    challengeAlert: shape.challengeAlert.unwrap().omit({ subjects: true }).nullable(),
    hold: shape.backOff,
    paused: z.boolean(),
  })
  .transform(({ target, outage, account, challengeAlert, hold, paused, ...same }): State => {
    const { rejections, trusted, justRejected } = account;
    const answered = same.history.some(({ submitted }) => submitted);
    const lastAnswer = same.ended?.locked ? 'locked' : justRejected ? 'refused' : answered ? 'uncounted' : null;
    const lastWord = same.history.findLast(({ verdict }) => verdict === 'up' || verdict === 'rejected');
    const proven = same.totals.up > 0 && rejections === 0 && lastWord?.verdict !== 'rejected';
    const clear = same.history.slice(-1).filter(isOutage).length;
    const downAlertAt = outage.told.includes('down') ? same.startedAt : null;
    return {
      ...newState({ ...target, name: target.site, account: '', envFile: null }),
      ...same,
      format: 2,
      outage: { ...NO_OUTAGE, ...outage, clear, downAlertAt },
      account: { ...NEW_ACCOUNT, rejections, trusted, lastAnswer, proven },
      challengeAlert: challengeAlert && { ...challengeAlert, subjects: ['check'] },
      backOff: hold,
      paused: paused ? { until: null, lasting: false } : null,
    };
  });
