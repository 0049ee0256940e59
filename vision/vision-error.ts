/**
 * - `off-limits`: the question or the page is one that vision must stay away from.
 * - `not-found`, `unsure`: the model answered, and its answer is no basis for acting.
 * - `unavailable`: no answer this time (overload, refusal, truncation, deadline, budget).
 * - `misuse`: no answer until the user changes a setting or the flow.
 */
export type VisionProblem = 'off-limits' | 'not-found' | 'unsure' | 'unavailable' | 'misuse';

export class VisionError extends Error {
  override name = 'VisionError';

  constructor(
    readonly problem: VisionProblem,
    message: string,
  ) {
    super(message);
  }
}
