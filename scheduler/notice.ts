import type { Alert } from '../alerts/alert.js';
import type { Delivery } from '../alerts/outbox.js';
import type { Attempt } from '../common/attempt.js';

/** What the scheduler has to tell the user. The commands decide how it is shown. */
export type Notice =
  | { type: 'attempt'; number: number; attempt: Attempt; nextAt: string | null }
  | { type: 'alert'; alert: Alert }
  | { type: 'delivery'; delivery: Delivery }
  | { type: 'info' | 'warning'; text: string };

export type Tell = (notice: Notice) => void;
