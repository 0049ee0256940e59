export interface Account {
  /** Empty on a site that has only a password. */
  readonly username: string;
  readonly password: string;
  /** The current one-time code, waiting for the next if this one is about to expire. Needs LOGIN_TOTP_SECRET. */
  code(): Promise<string>;
}
