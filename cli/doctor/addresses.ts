import { destinationsOf } from '../../alerts/destinations.js';
import { canConnect, request } from '../../common/http.js';
import type { GeneralSettings } from '../../common/settings/schema.js';
import type { Finding } from './finding.js';

/** One plain GET, without credentials or LOGIN_HEADERS. */
export async function checkSite({ LOGIN_URL, variables }: GeneralSettings): Promise<Finding> {
  const subject = 'site';
  if (!LOGIN_URL) return { subject, state: 'note', text: 'Not checked: it needs a valid LOGIN_URL.' };
  const { host } = new URL(LOGIN_URL);
  const unlessDown = 'If the site is simply down, start the watch.';
  try {
    const { status, headers } = await request(LOGIN_URL, { env: variables });
    const answers = `${host} answers with status ${status}`;
    if (headers['cf-mitigated'] === 'challenge')
      return { subject, state: 'ok', text: `${host} answers with a human check` };
    if (status < 400 || status === 401) return { subject, state: 'ok', text: answers };
    if ([404, 410].includes(status))
      return { subject, state: 'problem', text: `${answers}. Check the path in LOGIN_URL. ${unlessDown}` };
    const advice =
      status >= 500
        ? 'It is down, which is what the watch is for.'
        : 'A browser may fare better; try "loginwatch check".';
    return { subject, state: 'note', text: `${answers}. ${advice}` };
  } catch (error) {
    const text = `${host} does not answer: ${(error as Error).message}. Check LOGIN_URL, the network and any proxy. ${unlessDown}`;
    return { subject, state: 'problem', text };
  }
}

export async function checkChannels({ ALERT_URL, HEARTBEAT_URL, variables }: GeneralSettings): Promise<Finding[]> {
  const check = async (subject: string, name: string, address: string, setting: string): Promise<Finding> => {
    try {
      await canConnect(address, variables);
      return { subject, state: 'ok', text: `${name} can be reached` };
    } catch (error) {
      const text = `${name} cannot be reached: ${(error as Error).message}. Check ${setting}, the network and any proxy.`;
      return { subject, state: 'problem', text };
    }
  };
  const findings = await Promise.all([
    ...destinationsOf(ALERT_URL).map(({ name, address }) => check('alerts', name, address, 'ALERT_URL')),
    ...(HEARTBEAT_URL ? [check('heartbeat', 'its server', HEARTBEAT_URL, 'HEARTBEAT_URL')] : []),
  ]);
  if (ALERT_URL.length > 0) return findings;
  return [
    { subject: 'alerts', state: 'note', text: 'With no valid ALERT_URL, alerts appear only in the terminal.' },
    ...findings,
  ];
}
