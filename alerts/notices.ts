import { randomUUID } from 'node:crypto';
import { formatDuration, MINUTE } from '../common/duration.js';
import type { Alert } from './alert.js';
import type { Destination } from './destinations.js';
import { deliveryId, enqueue, failed, type Delivery, type Outbox } from './outbox.js';

const NOTICE_REASON = 'alert-undelivered';
const LATE = 10 * MINUTE;

/** Tells the other channels that one has given up, unless they know already. */
export function reportFailure(outbox: Outbox, delivery: Delivery, destinations: Destination[], now: Date): Outbox {
  const { alert, channel, channelKey, problem, status } = delivery;
  const others = outbox.filter((other) => deliveryId(other) !== deliveryId(delivery));
  const isBroken = (key: string) => {
    const latest = others.findLast((other) => other.channelKey === key && other.status !== 'pending');
    return failed(others).some((one) => one === latest);
  };
  if (alert.reason === NOTICE_REASON || isBroken(channelKey)) return outbox;

  const what = status === 'refused' ? 'was refused by' : 'failed for 24 hours to reach';
  const notice: Alert = {
    ...alert,
    id: randomUUID(),
    event: 'needs-you',
    text: `An alert about ${alert.site} ${what} ${channel} (${problem}). Check ALERT_URL, then run "loginwatch alert-test".`,
    reason: NOTICE_REASON,
    at: now.toISOString(),
    link: undefined,
  };
  const working = destinations.filter(({ key }) => key !== channelKey && !isBroken(key));
  return enqueue(outbox, notice, working, now);
}

/** The alert to send now. One that comes late, or after a newer one, says so, or it would pass for news. */
export function dated(outbox: Outbox, { alert, channelKey }: Delivery, now: Date): Alert {
  const age = now.getTime() - Date.parse(alert.at);
  const sameChannel = outbox.filter((other) => other.channelKey === channelKey);
  const later = sameChannel.slice(sameChannel.findIndex((other) => other.alert.id === alert.id) + 1);
  const stale = age >= LATE || later.some(({ status }) => status === 'delivered');
  return stale ? { ...alert, text: `Delayed by ${formatDuration(age)}: ${alert.text}` } : alert;
}
