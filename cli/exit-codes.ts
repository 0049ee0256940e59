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
