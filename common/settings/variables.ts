import { readFileSync, statSync } from 'node:fs';
import { JOB_VARIABLE } from '../attempt-job.js';
import { parseEnvFile, type EnvFile } from './env-file.js';
import type { Problem } from './problems.js';
import { NAMES_WITH_FILE } from './schema.js';
import { readSecretFile, whyUnreadable } from './text-file.js';

export const DEFAULT_ENV_FILE = '.env';

export interface Source {
  /** Default: process.env. */
  env?: NodeJS.ProcessEnv;
  /** Default: .env if it exists, and none in an attempt's child process, whose environment is complete. */
  envFile?: string | false;
}

export interface Gathered {
  /** The environment laid over the env file, with the settings' _FILE twins read. None is empty. */
  variables: Record<string, string>;
  /** The env file, if one was read. */
  path?: string;
  /** The names whose value comes from the env file. */
  fromFile: Set<string>;
  problems: Problem[];
  warnings: string[];
}

export function gatherVariables({ env = process.env, envFile }: Source): Gathered {
  const path = envFile === false ? undefined : (envFile ?? defaultPath(env));
  const { values, problems, warnings } = readEnvFile(path);
  const environment = Object.entries(env).filter((entry): entry is [string, string] => !!entry[1]);
  // Either twin in the environment overrides both in the file.
  const overridden = (name: string) => [name, `${name}_FILE`, name.replace(/_FILE$/, '')].some((twin) => env[twin]);
  const kept = [...values].filter(([name]) => !overridden(name));
  const variables = new Map([...kept, ...environment]);

  for (const name of NAMES_WITH_FILE) {
    const twin = `${name}_FILE`;
    const file = variables.get(twin);
    if (!file) continue;
    const read = variables.has(name) ? { fix: `is set as well as ${name}; keep one of them` } : readSecretFile(file);
    if ('fix' in read) problems.push({ name: twin, fix: read.fix });
    else if (!read.value) warnings.push(`${twin} names an empty file, so ${name} is not set.`);
    else variables.set(name, read.value).delete(twin);
  }
  const fromFile = new Set(kept.map(([name]) => name));
  return { variables: Object.fromEntries(variables), path, fromFile, problems, warnings };
}

function defaultPath(env: NodeJS.ProcessEnv): string | undefined {
  if (env[JOB_VARIABLE]) return undefined;
  // Python users keep a virtual environment in a folder of this name.
  return statSync(DEFAULT_ENV_FILE, { throwIfNoEntry: false })?.isDirectory() === false ? DEFAULT_ENV_FILE : undefined;
}

function readEnvFile(path: string | undefined): EnvFile {
  try {
    return parseEnvFile(path === undefined ? new Uint8Array() : readFileSync(path));
  } catch (error) {
    const fix = `is an env file that ${whyUnreadable(error)}; check it, or name another with --env`;
    return { values: new Map(), problems: [{ name: path ?? '', fix }], warnings: [] };
  }
}
