import { existsSync, rmSync } from 'node:fs';
import { loadGeneralSettings } from '../common/settings/load.js';
import { openFolder } from '../scheduler/folder.js';
import { stateFile } from '../scheduler/state-file.js';
import type { Invocation } from './main.js';
import { textWithoutLink } from './output/delivery.js';

export async function run({ envFile }: Invocation): Promise<number> {
  const { WATCH_DIR } = loadGeneralSettings({ envFile });
  if (!existsSync(stateFile(WATCH_DIR))) {
    console.log(`There is no watch to forget in ${WATCH_DIR}.`);
    return 0;
  }
  const folder = await openFolder(WATCH_DIR, () => undefined);
  try {
    rmSync(stateFile(WATCH_DIR), { force: true });
  } finally {
    folder.close();
  }
  const owed = folder.found?.outbox.filter(({ status }) => status === 'pending') ?? [];
  for (const text of new Set(owed.map(({ alert }) => textWithoutLink(alert)))) {
    console.log(`This alert was never delivered, and now will not be: ${text}`);
  }
  console.log(`Forgot the watch in ${WATCH_DIR}: its history, back-off and rejection count.`);
  return 0;
}
