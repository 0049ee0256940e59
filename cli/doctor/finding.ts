/** The result of one check. A note is worth knowing, and leaves the exit code alone. */
export interface Finding {
  subject: string;
  state: 'ok' | 'note' | 'problem';
  /** What was found and, unless it is ok, what to do. */
  text: string;
}
