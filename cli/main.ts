#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { createRequire } from 'node:module';
import { UsageError } from '../common/usage-error.js';
import { EXIT } from './exit-codes.js';

export interface Invocation {
  /** The flow, or the URLs of `inspect`. */
  args: string[];
  /** From --env. */
  envFile?: string;
  json: boolean;
  stay: boolean;
}

/** Loaded on use, so that a command pays only for its own imports. `run` gives the exit code. */
type Loader = () => Promise<{ run(invocation: Invocation): Promise<number> | number }>;

const { version } = createRequire(import.meta.url)('loginwatch/package.json') as { version: string };
const ENV = ['--env <file>', 'read settings from this file instead of .env'] as const;
const JSON_LINES = ['--json', 'write only JSON to stdout, one object a line'] as const;
const STAY = ['--stay', 'never restart a finished watch, and keep serving the status page'] as const;

const program = new Command('loginwatch')
  .description('Tries a real login every five minutes, and alerts you the moment it works again.')
  .version(version)
  .option(...ENV)
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Run "loginwatch --help" for usage.')
  .addHelpText(
    'after',
    `
New here? Run "loginwatch demo" to see a whole watch, then "loginwatch init".

Exit codes: 0 up, 1 down, 2 bad settings or usage, 3 rejected, 4 challenged,
5 unclear, 6 error, 7 alert not delivered, 8 folder held by another watch.`,
  )
  .exitOverride();

function command(usage: string, description: string, load: Loader, hidden = false): Command {
  const added = program.command(usage, { hidden }).description(description);
  return added.action(async () => {
    const { env, json = false, stay = false } = added.optsWithGlobals<{ env?: string; json?: true; stay?: true }>();
    process.exitCode = await (await load()).run({ args: added.args, envFile: env, json, stay });
  });
}

command('init', 'set up a watch, step by step', () => import('./init.js'));
command('check [flow]', 'try the login once; no alert', () => import('./check.js')).option(...JSON_LINES);
command('watch [flow]', 'try now and on schedule, until it works', () => import('./watch.js')).option(...STAY);
command('tick [flow]', 'one step of a watch, for an outside scheduler', () => import('./tick.js'));
command('status', 'show the state and history of the watch', () => import('./status.js')).option(...JSON_LINES);
command('report', 'open the latest HTML report', () => import('./report.js'));
command('inspect <url...>', 'show the fields it would use', () => import('./inspect.js')).option(...JSON_LINES);
command('doctor', 'find what is wrong, and how to fix it', () => import('./doctor.js'));
command('alert-test', 'send a test alert to each channel', () => import('./alert-test.js'));
command('demo', 'run a whole watch against a built-in site', () => import('./demo.js'));
command('reset', 'forget the watch', () => import('./reset.js'));
command('start [flow]', 'watch, or the demo when nothing is set', () => import('./start.js'), true).option(...STAY);

// Whatever a command or its children write is private to the user.
process.umask(0o077);

// A closed pipe or a full disk under the log must not end a watch that still owes its alert.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
  } else if (error instanceof UsageError) {
    console.error(error.message);
    process.exitCode = EXIT.usage;
  } else {
    console.error(`loginwatch failed: ${error instanceof Error ? (error.stack ?? error.message) : String(error)}`);
    process.exitCode = EXIT.error;
  }
}
