import type { Delivery } from '../../alerts/outbox.js';
import { formatDuration } from '../../common/duration.js';

export function deliverySentence({ status, channel, problem, nextTryAt }: Delivery): string {
  const why = problem ? ` (${problem})` : '';
  switch (status) {
    case 'delivered':
      return `Alert delivered to ${channel}.`;
    case 'pending': {
      const wait = nextTryAt ? Date.parse(nextTryAt) - Date.now() : 0;
      return `Alert not yet delivered to ${channel}${why}.${wait > 0 ? ` Next try in ${formatDuration(wait)}.` : ''}`;
    }
    case 'refused':
      return `Alert refused by ${channel}${why}. Check ALERT_URL, then run "loginwatch alert-test".`;
    case 'expired':
      return `Alert to ${channel} given up${why}. Check ALERT_URL, then run "loginwatch alert-test".`;
  }
}

export function textWithoutLink({ text, link }: Delivery['alert']): string {
  return link ? text.replaceAll(link, '(link in the alert)') : text;
}
