import type { GeneralSettings } from '../common/settings/schema.js';
import type { Alert } from './alert.js';

/** One kind of receiver. */
export interface Channel {
  /** For people. */
  name: string;
  /** Tries once, and never rejects. */
  send(alert: Alert, options: SendOptions): Promise<SendResult>;
}

export interface SendOptions {
  /** One address of ALERT_URL, without its prefix. */
  address: string;
  settings: GeneralSettings;
  signal?: AbortSignal;
}

/** The end of one try. `doubtful` is a refusal that may yet pass, such as a 404 during a deployment. */
export type SendResult =
  { status: 'delivered' } | { status: 'failed' | 'doubtful' | 'refused'; problem: string; retryAfterMs?: number };
