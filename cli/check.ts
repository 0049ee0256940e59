import { loadSettings } from '../common/settings/load.js';
import { resolveFlow } from '../scheduler/attempt/flow.js';
import { runAttempt } from '../scheduler/attempt/run.js';
import { EXIT } from './exit-codes.js';
import type { Invocation } from './invocation.js';
import { attemptLine, hintLine } from './output/lines.js';

export async function run({ args, envFile, json }: Invocation): Promise<number> {
  const settings = loadSettings({ envFile });
  const flow = resolveFlow(args[0]);
  for (const warning of settings.warnings) console.error(warning);
  const stopper = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopper.abort());

  const attempt = await runAttempt({
    settings,
    flow,
    signal: stopper.signal,
    onEvent: (event) => {
      if (event.type === 'handoff-start') console.error(event.message);
    },
  });

  console.log(json ? JSON.stringify(attempt) : attemptLine(attempt));
  for (const hint of attempt.hints) console.error(hintLine(hint));
  if (!json && attempt.reportDir) console.log(`Report: ${attempt.reportDir} (open it with "loginwatch report")`);
  return EXIT[attempt.verdict];
}
