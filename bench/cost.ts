// npm run bench [-- ROUNDS [attempt]]: what one attempt costs beside its peers, then what a waiting watch costs.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { startDemoSite } from '../demo/site.js';
import { findDisplay, startXvfb } from '../system/display.js';
import { findBrowser } from '../browser/find-browser.js';
import { measure, median, type Cost, type Place } from './cost/measure.js';
import { contenders, HAND_WRITTEN } from './cost/peers.js';
import { standingCosts } from './cost/standing.js';

const [rounds = '11', only] = process.argv.slice(2);
const cwd = mkdtempSync(join(tmpdir(), 'lw-bench-'));
const display = findDisplay();
const xvfb = display.kind === 'xvfb' ? await startXvfb(display.path, cwd) : undefined;
const site = await startDemoSite({ humanCheck: 'none' });
const { PATH, HOME } = process.env;
const { DISPLAY, XAUTHORITY } = xvfb?.env ?? process.env;
const account = { LOGIN_URL: site.url, LOGIN_USERNAME: site.username, LOGIN_PASSWORD: site.password };
const place = {
  cwd,
  env: { PATH, HOME, DISPLAY, XAUTHORITY, BROWSER_PATH: findBrowser(process.env.BROWSER_PATH), ...account },
};

try {
  console.log(`${cpus().length} x ${cpus()[0]?.model}, Node ${process.version}. Medians of ${rounds} rounds:`);
  console.table(await attemptCosts(place));
  if (only !== 'attempt' && process.platform === 'linux') {
    site.setFault('login-500');
    console.table(await standingCosts(place));
  }
} finally {
  await Promise.all([site.close(), xvfb?.stop()]);
  rmSync(cwd, { recursive: true, force: true });
}

/** The contenders take turns, so that a drift in the machine's speed falls on all alike. */
async function attemptCosts(place: Place) {
  const runs = [...contenders(place.cwd)].map(([name, args]) => ({ name, args, costs: [] as Cost[] }));
  for (let round = 0; round <= Number(rounds); round++) {
    for (const { name, args, costs } of runs) {
      const logins = site.logins;
      const cost = await measure(args, place);
      if (site.logins !== logins + 1) throw new Error(`${name} did not sign in exactly once`);
      // The first round fills the caches.
      if (round > 0) costs.push(cost);
    }
  }
  const middle = (name: string, key: keyof Cost) =>
    median(runs.find((run) => run.name === name)?.costs.map((cost) => cost[key]) ?? []);
  const cells = (name: string, key: keyof Cost) =>
    `${(middle(name, key) / 1000).toFixed(2)} s (${(middle(name, key) / middle(HAND_WRITTEN, key)).toFixed(2)}x)`;
  return Object.fromEntries(runs.map(({ name }) => [name, { wall: cells(name, 'wallMs'), CPU: cells(name, 'cpuMs') }]));
}
