export const EXIT = {
  up: 0,
  down: 1,
  usage: 2,
  rejected: 3,
  challenged: 4,
  unclear: 5,
  error: 6,
  undelivered: 7,
  locked: 8,
} as const;

/** By name, so that a command which opens no folder does not load the scheduler. */
const EXPECTED_ERRORS: Record<string, number> = { UsageError: EXIT.usage, FolderHeldError: EXIT.locked };

/** For an error whose message is written for the user. Any other is a fault of loginwatch. */
export function exitCodeOf(error: unknown): number | undefined {
  return error instanceof Error ? EXPECTED_ERRORS[error.name] : undefined;
}
