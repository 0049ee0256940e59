import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startDemoSite } from './site.js';

/** Points a plain `npx playwright test` at the demo site. Gives the teardown. */
export default async function globalSetup(): Promise<() => Promise<void>> {
  const site = await startDemoSite({});
  const folder = await mkdtemp(join(tmpdir(), 'loginwatch-demo-'));
  Object.assign(process.env, {
    LOGIN_URL: site.url,
    LOGIN_USERNAME: site.username,
    LOGIN_PASSWORD: site.password,
    WATCH_DIR: folder,
  });
  return async () => {
    await site.close();
    await rm(folder, { recursive: true, force: true });
  };
}
