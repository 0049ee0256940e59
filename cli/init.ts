import { execFile } from 'node:child_process';
import { accessSync, constants, existsSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { sendTestAlert } from '../alerts/test-alert.js';
import { builtFile } from '../system/built-file.js';
import { replaceFile } from '../common/replace-file.js';
import { loadSettings } from '../common/settings/load.js';
import type { Settings } from '../common/settings/schema.js';
import { DEFAULT_ENV_FILE } from '../common/settings/variables.js';
import { UsageError } from '../common/usage-error.js';
import { testResultLine } from './alert-test.js';
import { EXIT } from './exit-codes.js';
import type { Dialogue } from './init/dialogue.js';
import { askForEnvFile } from './init/questions.js';
import type { Invocation } from './invocation.js';

const MAIN = builtFile('cli/main.js');
const ASKED = /^(LOGIN_(URL|USERNAME|PASSWORD)|ALERT_URL|WATCH_MAX_REJECTIONS)(_FILE)?$/;

export async function run(invocation: Invocation): Promise<number> {
  const dialogue = process.stdin.isTTY
    ? (await import('./init/terminal-dialogue.js')).terminalDialogue()
    : (await import('./init/piped-dialogue.js')).pipedDialogue();
  const next = await setUp(dialogue, invocation.envFile ?? DEFAULT_ENV_FILE).finally(() => dialogue.close?.());
  return next === 'watch' ? (await import('./watch.js')).run(invocation) : next;
}

async function setUp(dialogue: Dialogue, path: string): Promise<number | 'watch'> {
  const replace = existsSync(path);
  if (replace && !(await dialogue.confirm(`${path} exists. Replace it, with all its settings?`, false))) {
    dialogue.end(`${path} is unchanged. For a second watch, run "loginwatch init" in another folder.`);
    return 0;
  }
  writing(path, () => accessSync(dirname(path), constants.W_OK));
  const text = await askForEnvFile(dialogue);
  writing(path, () => (replace ? replaceFile(path, text) : writeFileSync(path, text, { mode: 0o600, flag: 'wx' })));
  dialogue.say(`Wrote ${path}, which only you can read.`);
  for (const name of Object.keys(process.env).filter((name) => ASKED.test(name) && process.env[name])) {
    dialogue.warn(`${name} is set in the environment, which wins over ${path}. Unset it to use your answer.`);
  }

  const settings = loadSettings({ envFile: path });
  dialogue.say('Looking at the login page. Nothing is typed.');
  await showFields(dialogue, settings, path);
  const delivered = await testAlerts(dialogue, settings);
  if (await dialogue.confirm('Start the watch now?', true)) {
    dialogue.end('Starting. Ctrl+C stops it.');
    return 'watch';
  }
  dialogue.end(`Start it with "loginwatch watch${path === DEFAULT_ENV_FILE ? '' : ` --env ${path}`}".`);
  return delivered ? 0 : EXIT.undelivered;
}

/** In a process of its own, so that a watch that follows does not carry Playwright. */
function showFields(dialogue: Dialogue, settings: Settings, path: string): Promise<void> {
  return new Promise((resolve) => {
    execFile(process.execPath, [MAIN, 'inspect', '--env', path, settings.LOGIN_URL], (error, stdout) => {
      if (stdout) dialogue.say(stdout.trim());
      if (error)
        dialogue.warn(
          'The page could not be looked at. Unless the site is down, run "loginwatch doctor" to find out why.',
        );
      resolve();
    });
  });
}

async function testAlerts(dialogue: Dialogue, settings: Settings): Promise<boolean> {
  const results = await sendTestAlert(settings);
  if (results.length === 0) dialogue.warn('With no ALERT_URL, alerts appear only in the terminal.');
  for (const result of results) dialogue[result.problem ? 'warn' : 'say'](testResultLine(result));
  return results.every(({ problem }) => !problem);
}

function writing(path: string, act: () => void): void {
  try {
    act();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UsageError(`${path} cannot be written (${code}). Check its folder, or name another file with --env.`);
  }
}
