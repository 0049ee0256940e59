/**
 * - `off-limits`: the page, or the part of it that the model chose, is one that vision must stay away from.
 * - `not-found`, `unsure`: the model answered, and its answer is no basis for acting.
 * - `unavailable`: no answer this time (overload, refusal, truncation, deadline, budget).
 * - `misuse`: no answer until the user changes a setting or the flow.
 */
export type VisionProblem = 'off-limits' | 'not-found' | 'unsure' | 'unavailable' | 'misuse';

export class VisionError extends Error {
  constructor(
    readonly problem: VisionProblem,
    message: string,
  ) {
    super(message);
    // A test runner passes on only an error's name and message.
    this.name = `VisionError (${problem})`;
  }
}
