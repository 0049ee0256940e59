import { unzipSync, zipSync } from 'fflate';
import { isUtf8 } from 'node:buffer';

/** More is not unpacked, so that a giant page cannot exhaust memory. */
export const LARGEST_FILE = 100 * 1024 * 1024;

export type ZipEntries = Map<string, Buffer>;

export function isZip(bytes: Buffer): boolean {
  return bytes.toString('hex', 0, 4) === '504b0304';
}

export function unzip(zip: Buffer, wanted: (name: string, size: number) => boolean = () => true): ZipEntries {
  let total = 0;
  const entries = unzipSync(zip, {
    filter: ({ name, originalSize }) => {
      if (!wanted(name, originalSize)) return false;
      total += originalSize;
      if (total > LARGEST_FILE) throw new Error('it is too large');
      return true;
    },
  });
  return new Map(Object.entries(entries).map(([name, bytes]) => [name, toBuffer(bytes)]));
}

/** Only text is compressed: pictures are already. */
export function zip(entries: ZipEntries): Buffer {
  const files = [...entries].map(([name, bytes]) => [name, [bytes, { level: isUtf8(bytes) ? 1 : 0 }]]);
  return toBuffer(zipSync(Object.fromEntries(files) as Parameters<typeof zipSync>[0]));
}

function toBuffer({ buffer, byteOffset, byteLength }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}
