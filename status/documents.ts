import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { ASSETS } from './files.js';
import { HEADERS, send } from './reply.js';
import type { View } from './view.js';

/** The status page, with its first view inside, so that it never shows up empty. */
export async function sendPage(response: ServerResponse, view: View): Promise<void> {
  const json = JSON.stringify(view).replaceAll('<', '\\u003c');
  const html = (await asset('page.html')).replace(/(?<=id="view">)[^<]*/, () => json);
  send(response, 200, 'text/html', html);
}

/** A 401 for people. Its style is inline, because whoever sees it may load nothing else. */
export async function sendLocked(response: ServerResponse, name: 'locked.html' | 'expired.html'): Promise<void> {
  const style = await asset('theme.css');
  const hash = createHash('sha256').update(style).digest('base64');
  const policy = HEADERS['content-security-policy'].replace("style-src 'self'", `style-src 'sha256-${hash}'`);
  const html = (await asset(name)).replace('</head>', () => `<style>${style}</style></head>`);
  response.setHeader('content-security-policy', policy).setHeader('www-authenticate', 'Bearer');
  send(response, 401, 'text/html', html);
}

function asset(name: string): Promise<string> {
  return readFile(join(ASSETS, name), 'utf8');
}
