import { unzipSync } from 'fflate';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The text of every file under `folder` by its name, and of all that is zipped inside, the report's own data too. */
export function contents(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.flatMap((path) => unpack(path, readFileSync(path))));
}

/** Where each secret shows. Written apart from the scrubber, so that they share no blind spot. */
export function leaks(texts: Record<string, string>, secrets: string[]): string[] {
  return Object.entries(texts).flatMap(([name, text]) =>
    secrets.flatMap(forms).flatMap((form) => {
      const at = text.indexOf(form);
      return at < 0 ? [] : [`${name}: ${text.slice(Math.max(0, at - 80), at + form.length)}`];
    }),
  );
}

function forms(secret: string): string[] {
  const base64 = ['', 'x', 'xx'].map((lead) =>
    Buffer.from(lead + secret)
      .toString('base64')
      .slice(4, -4),
  );
  const formEncoded = new URLSearchParams({ s: secret }).toString().slice(2);
  return [secret, encodeURIComponent(secret), formEncoded, JSON.stringify(secret).slice(1, -1), ...base64];
}

function unpack(name: string, bytes: Buffer): [string, string][] {
  if (bytes.subarray(0, 2).toString() === 'PK') {
    return Object.entries(unzipSync(bytes)).flatMap(([inner, data]) => unpack(`${name}!${inner}`, Buffer.from(data)));
  }
  const text = bytes.toString();
  const embedded = /data:application\/zip;base64,([\w+/=]{20,})/.exec(text)?.[1];
  return [[name, text], ...(embedded ? unpack(`${name}!`, Buffer.from(embedded, 'base64')) : [])];
}
