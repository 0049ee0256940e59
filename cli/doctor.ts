import { plainLine } from '../common/plain-text.js';
import { examineSettings, type Examination } from '../common/settings/examine.js';
import { problemLines } from '../common/settings/problems.js';
import { checkChannels, checkSite } from './doctor/addresses.js';
import { checkBrowser } from './doctor/browser.js';
import type { Finding } from './doctor/finding.js';
import { checkFolder, isShared } from './doctor/folder.js';
import { EXIT } from './exit-codes.js';
import type { Invocation } from './invocation.js';

const PROBLEM_FOUND = 1;

export async function run({ envFile }: Invocation): Promise<number> {
  const examination = examineSettings({ envFile }, 'login');
  const { settings } = examination;
  const checks: Record<string, () => Finding | Finding[] | Promise<Finding | Finding[]>> = {
    settings: () => checkSettings(examination),
    browser: () => checkBrowser(settings),
    folder: () => checkFolder(settings.WATCH_DIR),
    site: () => checkSite(settings),
    alerts: () => checkChannels(settings),
  };

  let problems = 0;
  for (const [subject, check] of Object.entries(checks)) {
    const findings = await Promise.resolve()
      .then(check)
      .catch((error: unknown): Finding => ({
        subject,
        state: 'problem',
        text: plainLine((error as Error).message, 500),
      }));
    for (const finding of [findings].flat()) {
      console.log(`${finding.state.padEnd(9)}${finding.subject.padEnd(11)}${finding.text}`);
      if (finding.state === 'problem') problems++;
    }
  }

  if (problems === 0) {
    console.log('\nAll is in order. "loginwatch check" tries the login, and "loginwatch alert-test" the alerts.');
    return 0;
  }
  console.log(`\n${problems === 1 ? '1 problem' : `${problems} problems`} to fix.`);
  return examination.problems.length > 0 ? EXIT.usage : PROBLEM_FOUND;
}

function checkSettings({ problems, settings, file }: Examination): Finding[] {
  const subject = 'settings';
  const notes = settings.warnings.map((text): Finding => ({ subject, state: 'note', text }));
  if (problems.length > 0)
    return [...problemLines(problems).map((text): Finding => ({ subject, state: 'problem', text })), ...notes];
  if (file && isShared(file))
    notes.push({ subject, state: 'note', text: `Other users can read ${file}. Run "chmod 600" on it.` });
  return [{ subject, state: 'ok', text: `read from ${file ? `${file} and ` : ''}the environment` }, ...notes];
}
