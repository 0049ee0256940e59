import { sendTestAlert, type TestResult } from '../alerts/test-alert.js';
import { loadGeneralSettings } from '../common/settings/load.js';
import { UsageError } from '../common/usage-error.js';
import { EXIT } from './exit-codes.js';
import type { Invocation } from './invocation.js';

export async function run({ envFile }: Invocation): Promise<number> {
  const settings = loadGeneralSettings({ envFile });
  for (const warning of settings.warnings) console.error(warning);
  if (settings.ALERT_URL.length === 0) {
    throw new UsageError(
      'ALERT_URL is not set. Set it to an address such as https://ntfy.sh/your-topic, or to desktop.',
    );
  }
  const results = await sendTestAlert(settings);
  for (const result of results) console.log(testResultLine(result));
  return results.some(({ problem }) => problem) ? EXIT.undelivered : 0;
}

export function testResultLine({ channel, status, problem = '' }: TestResult): string {
  if (status === 'delivered') return `Test alert delivered to ${channel}.`;
  if (status === 'unconfirmed') {
    return `Test alert handed to the ${channel}, which cannot confirm that it was shown. If you saw nothing, see docs/alerts.md.`;
  }
  const what = status === 'partial' ? 'was only partial' : 'failed';
  return `Test alert to ${channel} ${what}: ${problem}. Check its address in ALERT_URL.`;
}
