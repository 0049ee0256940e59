import type { HttpReply } from '../common/http.js';
import type { Alert } from './alert.js';

/** One kind of receiver. */
export interface Channel {
  /** For people. */
  name: string;
  send(alert: Alert, line: Line): Promise<HttpReply>;
  /** The statuses with which this receiver says that trying again is pointless. */
  permanent: number[];
  /** Whether a 2xx reply means that the alert went out. Default: it does. */
  confirms?(reply: HttpReply): boolean;
}

/** The way to one receiver. */
export interface Line {
  /** The channel's own copy, which it may change before it posts. */
  url: URL;
  signingSecret?: string;
  /** Posts a string as it is, and anything else as JSON. */
  post: (body: string | object, headers?: Record<string, string>) => Promise<HttpReply>;
}
