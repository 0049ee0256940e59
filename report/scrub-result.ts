import type { TestCase, TestError, TestResult, TestStep } from '@playwright/test/reporter';
import { isStructure, redactJson, type Redact } from './redact.js';

/** Redacts a result in place, since the reporters that come later read these same objects. */
export function scrubResult(test: TestCase, result: TestResult, redact: Redact): void {
  const inPlace = (target?: object) => Object.assign(target ?? {}, redactJson(target, redact));
  const scrubStep = (step: TestStep) => {
    step.title = redact(step.title);
    step.subtitle &&= redact(step.subtitle);
    step.params = undefined;
    inPlace(step.error);
    step.annotations.forEach(inPlace);
    step.steps.forEach(scrubStep);
  };
  test.title = redact(test.title);
  [result.error, ...result.errors, ...test.annotations, ...result.annotations].forEach(inPlace);
  result.steps.forEach(scrubStep);
  for (const attachment of result.attachments) {
    if (!isStructure('name', attachment.name)) attachment.name = redact(attachment.name);
  }
  for (const stream of ['stdout', 'stderr'] as const) {
    // Joined, because a secret may span two chunks.
    const output = Buffer.concat(result[stream].map((chunk) => Buffer.from(chunk))).toString();
    result[stream] = output ? [redact(output)] : [];
  }
}

export function scrubError(error: TestError, redact: Redact): void {
  Object.assign(error, redactJson(error, redact));
}
