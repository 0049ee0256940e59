import { z } from 'zod';
import { parseDuration } from '../duration.js';

const text = z.string().optional();
const words = z
  .string()
  .transform((value) => value.split(/[\s,]+/).filter(Boolean))
  .default([]);
const flag = (fallback: boolean) => z.stringbool({ error: 'must be true or false' }).default(fallback);
const duration = z
  .string()
  .transform((value) => parseDuration(value))
  .pipe(z.number({ error: 'needs a unit, such as 5m' }));
const off = z.literal('off');

/** Every setting, under its own name. Durations are in milliseconds. */
export const settingsSchema = z.object({
  LOGIN_URL: text,
  LOGIN_USERNAME: text,
  LOGIN_PASSWORD: text,
  LOGIN_TOTP_SECRET: text,
  LOGIN_SUCCESS_URL: text,
  LOGIN_SUCCESS_TEXT: text,
  LOGIN_SUCCESS_SELECTOR: text,
  LOGIN_DOWN_TEXT: text,
  LOGIN_REJECTED_TEXT: text,
  LOGIN_USERNAME_SELECTOR: text,
  LOGIN_PASSWORD_SELECTOR: text,
  LOGIN_SUBMIT_SELECTOR: text,
  LOGIN_KEEP_COOKIES: words,
  LOGIN_HEADERS: z
    .string()
    .transform((value): unknown => JSON.parse(value))
    .pipe(z.record(z.string(), z.string()))
    .default({}),
  ALERT_URL: z
    .string()
    .transform((value) => value.split(/\s+/).filter(Boolean))
    .default([]),
  ALERT_SIGNING_SECRET: text,
  HEARTBEAT_URL: text,
  WATCH_EVERY: duration.prefault('5m'),
  WATCH_MODE: z.enum(['until-up', 'forever']).default('until-up'),
  WATCH_TIMEOUT: duration.prefault('90s'),
  WATCH_MAX_REJECTIONS: z.union([off, z.coerce.number().int().positive()]).default(3),
  WATCH_PROBE_EVERY: z.union([off, duration]).prefault('30s'),
  WATCH_DIR: z.string().default('.loginwatch'),
  BROWSER_PATH: text,
  BROWSER_HEADLESS: flag(false),
  BROWSER_STEALTH: flag(true),
  BROWSER_CDP_URL: text,
  HANDOFF_WAIT: duration.optional(),
  LIVE_VIEW: flag(false),
  VISION: flag(false),
  VISION_MODEL: z.string().default('claude-sonnet-5-6'),
  VISION_DAILY_CALLS: z.coerce.number().int().nonnegative().default(50),
  ANTHROPIC_API_KEY: text,
  ANTHROPIC_BASE_URL: text,
  STATUS_HOST: z.string().default('127.0.0.1'),
  STATUS_PORT: z.coerce.number().int().min(0).max(65_535).optional(),
  STATUS_TOKEN: text,
  STATUS_PUBLIC_URL: text,
});

export type SettingName = keyof typeof settingsSchema.shape;
export const SETTING_NAMES = Object.keys(settingsSchema.shape) as SettingName[];

/** Never shown, and each may be given as NAME_FILE instead. */
export const SECRET_NAMES: SettingName[] = [
  'LOGIN_PASSWORD',
  'LOGIN_TOTP_SECRET',
  'LOGIN_HEADERS',
  'ALERT_URL',
  'ALERT_SIGNING_SECRET',
  'HEARTBEAT_URL',
  'BROWSER_CDP_URL',
  'ANTHROPIC_API_KEY',
  'STATUS_TOKEN',
];

/** Settings for a command that does not sign in. WATCH_DIR is absolute. */
export type GeneralSettings = z.infer<typeof settingsSchema> & {
  HANDOFF_WAIT: number;
  /** The environment laid over the env file, with _FILE twins read: all that a child process or a flow needs. */
  variables: Record<string, string>;
  /** Sentences on what looks wrong but does not stop a command, for the command to print. */
  warnings: string[];
};

export type Settings = GeneralSettings & { LOGIN_URL: string; LOGIN_PASSWORD: string };
