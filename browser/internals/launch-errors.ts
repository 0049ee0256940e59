// Why a browser or a run did not start. Playwright tells only in the text of its errors.

/** The first line, without the name of the call. */
export function launchErrorLine(error: unknown): string {
  const [summary = ''] = textOf(error)
    .replace(/^browserType\.\w+: /, '')
    .split('\n');
  return summary;
}

/** Playwright's summary is only that the browser has closed. Chrome's last output says why. */
export function whyLaunchFailed(error: unknown): string {
  const output = [...textOf(error).matchAll(/\[err\] (?:\[.*?\] )?(.+)/g)].map(([, line]) => line);
  return output.slice(-2).join(' ') || launchErrorLine(error);
}

export function isSandboxFailure(error: unknown): boolean {
  return /sandbox|namespace|zygote/i.test(textOf(error));
}

export function missingLibrary(error: unknown): string | undefined {
  return /error while loading shared libraries: ([^:]+)/.exec(textOf(error))?.[1];
}

/** Playwright looked for its own download of a browser. */
export function isBrowserNotInstalled(error: unknown): boolean {
  return textOf(error).includes("Executable doesn't exist");
}

export function isRunWithoutTests(error: unknown): boolean {
  return textOf(error).includes('No tests found');
}

function textOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
