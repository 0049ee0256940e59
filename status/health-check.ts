// The container's health check: exits 0 when the watch in WATCH_DIR answers /healthz, on whatever port it has.
import { readFile } from 'node:fs/promises';
import { get } from 'node:http';
import { join } from 'node:path';
import { DEFAULT_PORT, URL_FILE } from './listen.js';

const { WATCH_DIR = '.loginwatch', STATUS_PORT = DEFAULT_PORT } = process.env;
// On a full disk the file may be missing or empty.
const written = (await readFile(join(WATCH_DIR, URL_FILE), 'utf8').catch(() => '')).trim();

process.exitCode = 1;
get(`${written || `http://127.0.0.1:${STATUS_PORT}`}/healthz`, { agent: false }, (response) => {
  if (response.resume().statusCode === 200) process.exitCode = 0;
}).on('error', () => undefined);
