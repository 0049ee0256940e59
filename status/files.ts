import { createReadStream } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { builtFile } from '../system/built-file.js';
import { Refusal } from './reply.js';

export const ASSETS = builtFile('status/assets');

const TEXT = 'text/plain; charset=utf-8';
const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.json': 'application/json',
  '.webmanifest': 'application/manifest+json',
  '.md': TEXT,
  '.txt': TEXT,
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.webm': 'video/webm',
  '.ttf': 'font/ttf',
  '.zip': 'application/zip',
};

/** Sends the file at a URL path under `root`, and nothing that a dot, a separator or a link would lead to. */
export async function sendFile(response: ServerResponse, root: string, path: string, missing = 'Not found.') {
  const found = await locate(root, path).catch(() => undefined);
  if (!found) throw new Refusal(404, missing);
  const type = TYPES[extname(found.file)] ?? 'application/octet-stream';
  response.writeHead(200, { 'content-type': type, 'content-length': found.size });
  await pipeline(createReadStream(found.file), response);
}

async function locate(root: string, path: string): Promise<{ file: string; size: number } | undefined> {
  const names = path.split('/').map(decodeURIComponent);
  if (!names.every((name) => /^[\w-][\w.-]*$/.test(name))) return undefined;
  const file = join(await realpath(root), ...names);
  if ((await realpath(file)) !== file) return undefined;
  const stats = await stat(file);
  return stats.isFile() ? { file, size: stats.size } : undefined;
}
