import { existsSync, rmSync } from 'node:fs';
import { plainLine } from '../common/plain-text.js';
import { loadGeneralSettings } from '../common/settings/load.js';
import { stateFile } from '../scheduler/state-file.js';
import type { Invocation } from './invocation.js';
import { textWithoutLink } from './output/lines.js';
import { withFolder } from './with-folder.js';

export async function run({ envFile }: Invocation): Promise<number> {
  const { WATCH_DIR } = loadGeneralSettings({ envFile });
  if (!existsSync(stateFile(WATCH_DIR))) {
    console.log(`There is no watch to forget in ${WATCH_DIR}.`);
    return 0;
  }
  return withFolder(
    WATCH_DIR,
    (notice) => 'text' in notice && console.error(notice.text),
    ({ found }) => {
      const owed = found?.outbox.filter(({ status }) => status === 'pending') ?? [];
      for (const text of new Set(owed.map(({ alert }) => textWithoutLink(alert)))) {
        console.log(`This alert had not been delivered, and now will not be: ${plainLine(text, Infinity)}`);
      }
      rmSync(stateFile(WATCH_DIR), { force: true });
      console.log(`Forgot the watch in ${WATCH_DIR}: its history, back-off and rejection count.`);
      return 0;
    },
  );
}
