// The container's health check: exits 0 when the watch in WATCH_DIR answers /healthz, on whatever port it has.
import { readFile } from 'node:fs/promises';
import { get } from 'node:http';
import { join } from 'node:path';
import { URL_FILE } from './listen.js';

// No port is guessed: on a shared network, whatever answered there would be another watch.
const url = (await readFile(join(process.env.WATCH_DIR ?? '.loginwatch', URL_FILE), 'utf8').catch(() => '')).trim();

process.exitCode = 1;
if (url) {
  get(`${url}/healthz`, { agent: false }, (response) => {
    if (response.resume().statusCode === 200) process.exitCode = 0;
  }).on('error', () => undefined);
}
