import { withScheme } from '../url.js';

export const CHANNEL_KINDS = ['webhook', 'slack', 'discord', 'ntfy', 'telegram', 'teams', 'apprise'] as const;
export type ChannelKind = (typeof CHANNEL_KINDS)[number];

const PREFIX = new RegExp(`^(${CHANNEL_KINDS.join('|')})\\+`, 'i');
const HOSTS: [RegExp, ChannelKind][] = [
  [/^hooks\.slack(-gov)?\.com$/, 'slack'],
  [/(^|\.)discord(app)?\.com$/, 'discord'],
  [/^ntfy\.sh$/, 'ntfy'],
  [/^api\.telegram\.org$/, 'telegram'],
  [/\.(logic\.azure|api\.powerplatform|webhook\.office)\.com$/, 'teams'],
];

/** The channel that one address of ALERT_URL names, by its prefix or else its host, and the URL without the prefix. */
export function splitAlertUrl(text: string): { kind: ChannelKind; address: string } {
  const prefix = PREFIX.exec(text)?.[1]?.toLowerCase();
  const address = withScheme(text.replace(PREFIX, ''));
  const hostname = URL.canParse(address) ? new URL(address).hostname : '';
  const kind = CHANNEL_KINDS.find((name) => name === prefix) ?? HOSTS.find(([host]) => host.test(hostname))?.[1];
  return { kind: kind ?? 'webhook', address };
}
