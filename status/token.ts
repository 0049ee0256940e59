import { randomBytes } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isLoopback } from '../common/url.js';
import type { GeneralSettings } from '../common/settings/schema.js';

export const TOKEN_FILE = 'status-token';

/** The token in force, if any. A generated one is kept for the next start; the note says where, never what. */
export async function statusToken(settings: GeneralSettings): Promise<{ token?: string; note?: string }> {
  if (settings.STATUS_TOKEN) return { token: settings.STATUS_TOKEN };
  if (!needsToken(settings)) return {};

  const file = join(settings.WATCH_DIR, TOKEN_FILE);
  const note = `The status page asks for the token in ${file}.`;
  const kept = (await readFile(file, 'utf8').catch(() => '')).trim();
  if (kept) return { token: kept, note };

  const token = newToken();
  try {
    await mkdir(settings.WATCH_DIR, { recursive: true, mode: 0o700 });
    await writeFile(file, `${token}\n`, { mode: 0o600 });
    return { token, note };
  } catch {
    // The watch matters more than its page, which stays shut.
    return { token, note: `The status page is locked, because ${file} could not be written. Set STATUS_TOKEN.` };
  }
}

/** Hexadecimal, so that no chat app's Markdown or link detection breaks it. */
export function newToken(): string {
  return randomBytes(24).toString('hex');
}

function needsToken({ STATUS_HOST, STATUS_PUBLIC_URL, LIVE_VIEW }: GeneralSettings): boolean {
  const proxied = STATUS_PUBLIC_URL !== undefined && !isLoopback(new URL(STATUS_PUBLIC_URL).hostname);
  return LIVE_VIEW || proxied || !isLoopback(STATUS_HOST);
}
