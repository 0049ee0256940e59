import { sendTestAlert, type TestResult } from '../alerts/test-alert.js';
import { loadGeneralSettings } from '../common/settings/load.js';
import { UsageError } from '../common/usage-error.js';
import { EXIT } from './exit-codes.js';
import type { Invocation } from './invocation.js';

export async function run({ envFile }: Invocation): Promise<number> {
  const settings = loadGeneralSettings({ envFile });
  for (const warning of settings.warnings) console.error(warning);
  if (settings.ALERT_URL.length === 0) {
    throw new UsageError('ALERT_URL is not set. Set it to a webhook address, such as https://ntfy.sh/your-topic.');
  }
  const results = await sendTestAlert(settings);
  for (const result of results) console.log(testResultLine(result));
  return results.some(({ problem }) => problem) ? EXIT.undelivered : 0;
}

export function testResultLine({ channel, problem }: TestResult): string {
  return problem
    ? `Test alert to ${channel} failed: ${problem}. Check its address in ALERT_URL.`
    : `Test alert delivered to ${channel}.`;
}
