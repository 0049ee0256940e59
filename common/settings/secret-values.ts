import { UsageError } from '../usage-error.js';
import type { GeneralSettings } from './schema.js';

/** Every secret string in the settings, for the scrubber. */
export function secretValues(settings: GeneralSettings): string[] {
  return [
    settings.LOGIN_PASSWORD,
    settings.LOGIN_TOTP_SECRET,
    settings.ALERT_SIGNING_SECRET,
    settings.HEARTBEAT_URL,
    settings.ANTHROPIC_API_KEY,
    settings.STATUS_TOKEN,
    ...settings.ALERT_URL,
    ...Object.values(settings.LOGIN_HEADERS),
  ].filter((value) => value !== undefined);
}

/** A flow's own secret: the variable NAME, or the file that NAME_FILE names. */
export function namedSecret(settings: GeneralSettings, name: string): string {
  const value = settings.variables[name];
  if (!value) throw new UsageError(`${name} is not set. Add it to .env, or set ${name}_FILE.`);
  return value;
}
