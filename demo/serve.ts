// The demo site on its own: node dist/demo/serve.js [--port 9331] [--fault NAME] [--human-check NAME]
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { FAULTS } from './faults.js';
import { HUMAN_CHECKS, startDemoSite } from './site.js';

const text = { type: 'string' } as const;
const { values } = parseArgs({ options: { port: text, fault: text, 'human-check': text } });
const { data, error } = z
  .object({
    port: z.coerce.number().int().min(1).max(65_535).default(9331),
    fault: z.enum(FAULTS).optional(),
    'human-check': z.enum(Object.keys(HUMAN_CHECKS) as (keyof typeof HUMAN_CHECKS)[]).optional(),
  })
  .safeParse(values);
if (error) throw new Error(z.prettifyError(error));

await startDemoSite({ port: data.port, fault: data.fault, humanCheck: data['human-check'] });
