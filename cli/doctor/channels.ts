import { destinationsOf } from '../../alerts/destinations.js';
import { canConnect } from '../../common/http.js';
import type { GeneralSettings } from '../../common/settings/schema.js';
import type { Finding } from './finding.js';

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
