import type { Reporter, TestCase, TestError, TestResult, TestStep } from '@playwright/test/reporter';
import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { isBrowserNotInstalled, isRunWithoutTests } from '../browser/internals/launch-errors.js';
import { workPaths, type AttemptJob } from '../common/attempt-job.js';
import { errorResult } from '../common/attempt.js';
import { appendEvent } from '../common/events.js';
import { plainLine } from '../common/plain-text.js';
import type { Reason } from '../common/verdict.js';
import { killRecorded, killTree, recordChildren } from '../system/processes.js';
import { LearnedSecrets } from './learned-secrets.js';

type Plan = Parameters<NonNullable<Reporter['preprocess']>>[0];

/** Tells the parent of each step, and why there is no verdict when the flow gave none. The parent takes the first result. */
export default class AttemptReporter implements Reporter {
  readonly #job: AttemptJob;
  readonly #secrets: LearnedSecrets;
  #began = false;

  constructor({ job }: { job: AttemptJob }) {
    this.#job = job;
    this.#secrets = new LearnedSecrets(workPaths(job.workDir).results);
    endWithParent(job.workDir);
  }

  printsToStdio(): boolean {
    return true;
  }

  preprocess({ suite, testRun }: Plan): Promise<void> {
    const tests = suite.allTests();
    if (tests.length > 1) {
      this.#flowIsBroken(`has ${tests.length} tests. A flow is one test, so that an attempt is one login.`);
      for (const test of tests) testRun.exclude(test);
    }
    return Promise.resolve();
  }

  onTestBegin(): void {
    this.#began = true;
  }

  onStepBegin(_test: TestCase, _result: TestResult, step: TestStep): void {
    this.#step(step);
  }

  onStepEnd(_test: TestCase, _result: TestResult, step: TestStep): void {
    this.#step(step, Math.max(0, Math.round(step.duration)));
  }

  onTestEnd(test: TestCase, result: TestResult): void {
    // A flow's own retries would send the password again. Playwright sets this anew after each run.
    test.retries = 0;
    const problem = result.error && describe(result.error);
    if (test.expectedStatus === 'skipped') this.#flowIsBroken('skips its test.');
    // Playwright's own `test` passes with no verdict, or looks for Playwright's own browser.
    else if (!problem || isBrowserNotInstalled(problem)) {
      this.#flowIsBroken('gives no verdict. Import `test` from "loginwatch/test".');
    } else this.#fail('no-result', `The attempt ended without a verdict: ${problem}`);
  }

  onError(error: TestError): void {
    const problem = describe(error);
    if (this.#began) this.#fail('no-result', `The attempt ended without a verdict: ${problem}`);
    else if (isRunWithoutTests(problem)) this.#flowIsBroken('has no test.');
    else this.#flowIsBroken(`does not load: ${problem}`);
  }

  #step({ category, parent, title }: TestStep, durationMs?: number): void {
    // A matcher's step lies inside its `expect`, and counts as well.
    if (category !== 'test.step' || (parent && (parent.category !== 'expect' || parent.parent))) return;
    const name = plainLine(this.#secrets.current().scrub(title));
    appendEvent(this.#job.eventsFile, { type: 'step', name, durationMs });
  }

  #flowIsBroken(how: string): void {
    this.#fail('flow-does-not-load', `The flow ${basename(this.#job.flow)} ${how}`);
  }

  #fail(reason: Reason<'error'>, message: string): void {
    const result = errorResult(reason, this.#secrets.current().scrub(message));
    appendEvent(this.#job.eventsFile, { type: 'result', result });
  }
}

function describe({ message, value }: TestError): string {
  return (message ?? value ?? '').split('\n\n')[0] ?? '';
}

/** The parent holds this process's stdin open. If it is killed, nobody would record a password that went out. */
function endWithParent(workDir: string): void {
  const { processes } = workPaths(workDir);
  recordChildren(processes);
  process.stdin.resume().once('close', () => {
    try {
      killRecorded(processes);
      rmSync(workDir, { recursive: true, force: true, maxRetries: 10 });
    } finally {
      killTree(process.pid);
    }
  });
}
