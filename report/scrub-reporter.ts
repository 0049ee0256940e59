import type { FullConfig, Reporter, TestCase, TestError, TestResult, TestStep } from '@playwright/test/reporter';
import { chmodSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { editHtmlReport, editTexts, type EditText } from '../browser/internals/report-data.js';
import { readAttemptJob, workPaths } from '../common/attempt-job.js';
import { REPORT_FILES } from '../common/attempt.js';
import { AttachmentScrubber, filesIn } from './attachments.js';
import { LearnedSecrets } from './learned-secrets.js';
import { redactor } from './redact.js';
import { maskTokens } from './tokens.js';

interface Folders {
  results: string;
  /** Undefined when no HTML report is written. */
  report?: string;
  cleanReport?: string;
}

/** How much of a test's stdout, and of its stderr, is kept. */
const OUTPUT_KEPT = 256 * 1024;

/** Playwright has no redaction. This reporter cleans all that the others print or save, and deletes what it cannot. */
export default class ScrubReporter implements Reporter {
  #folders: Folders = { results: '' };
  #secrets = new LearnedSecrets();
  readonly #attachments = new AttachmentScrubber();
  readonly #outputSizes = new WeakMap<object, number>();
  #screenshot: Buffer | undefined;
  /** Tests that began and whose result is not scrubbed. If any is left, the whole report is deleted. */
  #unfinished = 0;

  constructor() {
    for (const stream of [process.stdout, process.stderr]) {
      const write = stream.write.bind(stream) as (text: string, ...rest: unknown[]) => boolean;
      stream.write = (chunk: string | Uint8Array, ...rest: unknown[]) =>
        write(maskTokens(this.#secrets.current().scrub(Buffer.from(chunk).toString())), ...rest);
    }
  }

  printsToStdio(): boolean {
    return false;
  }

  preprocess({ config }: { config: FullConfig }): Promise<void> {
    if (!config.reporter.some(([name]) => name === 'blob')) return Promise.resolve();
    return Promise.reject(new Error('The blob reporter saves the password before it can be scrubbed. Use another.'));
  }

  onBegin(config: FullConfig): void {
    this.#folders = foldersOf(config);
    // Anew, since the demo's settings exist only now.
    this.#secrets = new LearnedSecrets(this.#folders.results);
  }

  onTestBegin(): void {
    this.#unfinished++;
  }

  onStdOut(chunk: string | Buffer, _test?: TestCase, result?: TestResult): void {
    if (result) this.#limitOutput(result.stdout, chunk);
  }

  onStdErr(chunk: string | Buffer, _test?: TestCase, result?: TestResult): void {
    if (result) this.#limitOutput(result.stderr, chunk);
  }

  onError(error: TestError): void {
    Object.assign(error, editTexts(error, redactor(this.#secrets.current())));
  }

  onTestEnd(test: TestCase, result: TestResult): void {
    this.#attachments.scrub(result.attachments, this.#folders.results, this.#secrets.current());
    const screenshot = result.attachments.findLast(({ name }) => name === 'screenshot');
    if (screenshot) this.#screenshot = screenshot.path ? readFileSync(screenshot.path) : screenshot.body;
    scrubResult(test, result, redactor(this.#secrets.current()));
    this.#unfinished--;
  }

  onExit(): Promise<void> {
    const { results, report, cleanReport } = this.#folders;
    try {
      this.#secrets.removeFile();
      this.#attachments.scrubFolder(results, this.#secrets.current());
      if (report) this.#finishReport(report);
      if (report && cleanReport) renameSync(report, cleanReport);
      return Promise.resolve();
    } catch (error) {
      for (const folder of [results, report]) if (folder) rmSync(folder, { recursive: true, force: true });
      return Promise.reject(new Error('The report could not be scrubbed, so it was deleted.', { cause: error }));
    }
  }

  #finishReport(report: string): void {
    if (this.#unfinished > 0) throw new Error('A result was not scrubbed.');
    const index = join(report, REPORT_FILES.html);
    // The report also quotes the flow's source.
    const secrets = this.#secrets.current();
    writeFileSync(
      index,
      editHtmlReport(readFileSync(index, 'utf8'), (text) => secrets.scrub(text)),
    );
    if (this.#screenshot) writeFileSync(join(report, REPORT_FILES.screenshot), this.#screenshot);
    // The viewer's files are copied with the mode that they have in the package.
    for (const file of filesIn(report)) chmodSync(file, 0o600);
  }

  /** The runner has just added `chunk` to `chunks`, and would keep a flow's endless output. */
  #limitOutput(chunks: (string | Buffer)[], chunk: string | Buffer): void {
    const size = (this.#outputSizes.get(chunks) ?? 0) + chunk.length;
    this.#outputSizes.set(chunks, size);
    if (size > OUTPUT_KEPT) chunks.pop();
  }
}

function foldersOf({ projects, reporter, configFile = '' }: FullConfig): Folders {
  const job = readAttemptJob();
  if (job) return workPaths(job.workDir);
  const report = resolve(process.env.PLAYWRIGHT_HTML_OUTPUT_DIR ?? join(dirname(configFile), 'playwright-report'));
  return {
    results: projects[0]?.outputDir ?? '',
    report: reporter.some(([name]) => name === 'html') ? report : undefined,
  };
}

/** In place, since the reporters that come later read these same objects. */
function scrubResult(test: TestCase, result: TestResult, redact: EditText): void {
  const inPlace = (target?: object) => Object.assign(target ?? {}, editTexts(target, redact));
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
  for (const attachment of result.attachments) attachment.name = editTexts(attachment.name, redact, 'name');
  for (const stream of ['stdout', 'stderr'] as const) {
    // Joined, because a secret may span two chunks.
    const output = Buffer.concat(result[stream].map((chunk) => Buffer.from(chunk))).toString();
    result[stream] = output ? [redact(output)] : [];
  }
}
