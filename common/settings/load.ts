import { resolve } from 'node:path';
import { z } from 'zod';
import { MINUTE } from '../duration.js';
import { UsageError } from '../usage-error.js';
import { settingsSchema, type GeneralSettings, type Settings } from './schema.js';

export interface Source {
  /** Default: process.env. */
  env?: NodeJS.ProcessEnv;
  /** Default: .env if it exists, and none in an attempt's child process, whose environment is complete. */
  envFile?: string | false;
}

export function loadSettings(source: Source = {}): Settings {
  const settings = loadGeneralSettings(source);
  const { LOGIN_URL, LOGIN_PASSWORD } = settings;
  if (!LOGIN_URL || !LOGIN_PASSWORD) throw new UsageError('LOGIN_URL and LOGIN_PASSWORD are required');
  return { ...settings, LOGIN_URL, LOGIN_PASSWORD };
}

export function loadGeneralSettings({ env = process.env }: Source = {}): GeneralSettings {
  const variables = Object.fromEntries(Object.entries(env).filter((entry): entry is [string, string] => !!entry[1]));
  const { data, error } = settingsSchema.safeParse(variables);
  if (error) throw new UsageError(z.prettifyError(error));
  const attended = data.LIVE_VIEW || (!data.BROWSER_HEADLESS && (process.platform !== 'linux' || !!env.DISPLAY));
  const HANDOFF_WAIT = data.HANDOFF_WAIT ?? (attended ? 3 * MINUTE : 0);
  return { ...data, WATCH_DIR: resolve(data.WATCH_DIR), HANDOFF_WAIT, variables, warnings: [] };
}

/** False only when no LOGIN_ setting exists at all, which is when the demo stands in. */
export function hasLoginSettings({ env = process.env }: Source = {}): boolean {
  return Object.entries(env).some(([name, value]) => name.startsWith('LOGIN_') && value);
}
