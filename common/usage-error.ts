/** The user asked for something that cannot be done. The message names the cause and the fix; the exit code is 2. */
export class UsageError extends Error {
  override name = 'UsageError';
}
