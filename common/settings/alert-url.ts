import { withScheme } from '../url.js';
import { readAddress, InvalidValue } from './values.js';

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

/** The addresses of ALERT_URL, each with its scheme and any prefix. */
export function readAlertUrls(text: string): string[] {
  const all = text.split(/[,;]?\s+|[,;](?=(?:\w+\+)?https?:\/\/|$)/).filter(Boolean);
  return all.map((one, index) => {
    try {
      return readAlertUrl(one);
    } catch (error) {
      throw all.length > 1 ? new InvalidValue(`address ${index + 1} ${(error as InvalidValue).message}`) : error;
    }
  });
}

function readAlertUrl(text: string): string {
  const prefix = PREFIX.exec(text)?.[0] ?? '';
  const rest = text.slice(prefix.length);
  if (/^(?!https?:)[\w+-]+:\/\//i.test(rest)) {
    throw new InvalidValue(`must start with https://, alone or after one of ${CHANNEL_KINDS.join('+, ')}+`);
  }
  const address = readAddress(rest, 'https://ntfy.sh/your-topic');
  const { kind } = splitAlertUrl(prefix + address);
  const { pathname, searchParams } = new URL(address);
  if (kind === 'ntfy' && pathname === '/') throw new InvalidValue('needs a topic, as in https://ntfy.sh/your-topic');
  if (kind === 'telegram' && !(pathname.includes('/bot') && searchParams.get('chat_id'))) {
    throw new InvalidValue(
      'needs a token and a chat, as in https://api.telegram.org/botTOKEN/sendMessage?chat_id=CHAT',
    );
  }
  return prefix + address;
}
