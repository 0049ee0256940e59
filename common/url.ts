export function withScheme(address: string, scheme = 'https'): string {
  return /^[a-z][a-z\d+.-]*:\/\//i.test(address) ? address : `${scheme}://${address}`;
}

/** Undoes the percent-encoding of one part of a URL. A stray % stays as it is. */
export function decodePart(part: string): string {
  return part.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}
