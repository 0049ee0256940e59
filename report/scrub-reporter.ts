import type { FullConfig, Reporter, TestCase, TestError, TestResult } from '@playwright/test/reporter';
import { chmodSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { readAttemptJob, workPaths } from '../common/attempt-job.js';
import { REPORT_FILES } from '../common/attempt.js';
import { LearnedSecrets } from './learned-secrets.js';
import { redactor } from './redact.js';
import { LARGEST_FILE, scrubFile } from './scrub-file.js';
import { scrubHtml } from './scrub-html.js';
import { scrubError, scrubResult } from './scrub-result.js';
import { maskTokens } from './tokens.js';

type Attachment = TestResult['attachments'][number];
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
  readonly #cleanFiles = new Set<string>();
  readonly #outputSizes = new WeakMap<object, number>();
  #screenshot: Buffer | undefined;
  /** Counts results that were begun and not seen through, for which the whole report goes. */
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
    if (result) this.#bound(result.stdout, chunk);
  }

  onStdErr(chunk: string | Buffer, _test?: TestCase, result?: TestResult): void {
    if (result) this.#bound(result.stderr, chunk);
  }

  onError(error: TestError): void {
    scrubError(error, redactor(this.#secrets.current()));
  }

  onTestEnd(test: TestCase, result: TestResult): void {
    // The trace comes first: it teaches the tokens that went over the network.
    const isTrace = ({ name }: Attachment) => Number(name === 'trace');
    for (const attachment of result.attachments.toSorted((a, b) => isTrace(b) - isTrace(a))) this.#scrub(attachment);
    scrubResult(test, result, redactor(this.#secrets.current()));
    this.#unfinished--;
  }

  onExit(): Promise<void> {
    const { results, report, cleanReport } = this.#folders;
    try {
      this.#secrets.removeFile();
      // Files that are no attachment, such as the trace of a worker that crashed.
      for (const file of filesIn(results))
        if (!this.#cleanFiles.has(file)) this.#scrub({ name: '', contentType: '', path: file });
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
    writeFileSync(index, scrubHtml(readFileSync(index, 'utf8'), this.#secrets.current()));
    if (this.#screenshot) writeFileSync(join(report, REPORT_FILES.screenshot), this.#screenshot);
    // The viewer's files are copied with the mode that they have in the package.
    for (const file of filesIn(report)) chmodSync(file, 0o600);
  }

  #scrub(attachment: Attachment): void {
    const { name, path, body } = attachment;
    // A file from elsewhere is the user's own: the report gets a clean copy.
    const inPlace = path?.startsWith(this.#folders.results + sep) ? path : undefined;
    try {
      const clean = scrubFile(path ? readBounded(path) : (body ?? Buffer.alloc(0)), this.#secrets.current());
      if (inPlace) writeFileSync(inPlace, clean);
      else Object.assign(attachment, { path: undefined, body: clean });
      if (inPlace) this.#cleanFiles.add(inPlace);
      if (name === 'screenshot') this.#screenshot = clean;
    } catch (error) {
      const note = `Deleted, because it could not be scrubbed: ${(error as Error).message}.`;
      Object.assign(attachment, { name: `${name} (deleted)`, contentType: 'text/plain', path: undefined });
      attachment.body = Buffer.from(this.#secrets.current().scrub(note));
      if (inPlace) rmSync(inPlace, { force: true });
    }
  }

  /** The runner has just added `chunk` to `chunks`, and would keep a flow's endless output. */
  #bound(chunks: (string | Buffer)[], chunk: string | Buffer): void {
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

function readBounded(path: string): Buffer {
  if (statSync(path).size > LARGEST_FILE) throw new Error('it is too large');
  return readFileSync(path);
}

function filesIn(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}
