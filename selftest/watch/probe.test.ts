import { expect } from '@playwright/test';
import { callsForProbe } from '../../scheduler/attempt/probe.js';
import { test } from './rig.js';
import { ALL_KINDS, play } from './story.js';

// So long that only the probe can bring an attempt.
const probing = (site) => ({ LOGIN_URL: `${site.url}/login`, WATCH_EVERY: '24h', WATCH_PROBE_EVERY: '20ms' });

test('it runs only while the login page itself does not load', () => {
  expect(ALL_KINDS.filter((kind) => callsForProbe(play(kind).state))).toEqual(['offline', 'later', 'muchLater']);
});

test('a page that starts to answer brings an attempt, at most once an interval', async ({ rig, serve }) => {
  const site = await serve({ '/login': { status: 502 } });
  const probed = (more) => expect.poll(() => site.requests.length).toBeGreaterThan(site.requests.length + more);
  rig.script = ['offline'];
  await rig.watch('watch', { ...probing(site), LOGIN_USERNAME: 'someone', LOGIN_HEADERS: '{"x-key":"key-value"}' });
  await probed(3);
  expect(rig.starts).toHaveLength(1);

  for (const status of [200, 502, 200]) {
    site.routes['/login'] = { status };
    await probed(3);
    expect(rig.starts).toHaveLength(2);
  }
  const sent = new Set(site.requests.flatMap(({ method, headers }) => [method, ...Object.keys(headers)]));
  expect([...sent].sort()).toEqual(['GET', 'accept', 'connection', 'host', 'user-agent']);
});

const SILENCING = {
  'a 429': { status: 429 },
  'a block': { status: 403 },
  'a challenge': { status: 503, headers: { 'cf-mitigated': 'challenge' } },
  'a Retry-After': { status: 503, headers: { 'retry-after': '3000' } },
};

for (const [name, reply] of Object.entries(SILENCING)) {
  test(`it is silent after ${name}, through later attempts`, async ({ rig, serve }) => {
    const site = await serve({ '/login': reply });
    rig.script = ['offline'];
    await rig.watch('watch', { ...probing(site), WATCH_EVERY: '1s' });
    await expect.poll(() => site.requests.length).toBeGreaterThan(0);
    await expect.poll(() => rig.starts.length).toBeGreaterThan(rig.starts.length + 1);
    const asked = site.requests.length;
    await expect.poll(() => rig.starts.length).toBeGreaterThan(rig.starts.length + 1);
    expect(site.requests).toHaveLength(asked);
  });
}

test("it waits out an attempt's Retry-After", async ({ rig, serve }) => {
  const site = await serve({ '/login': 'Sign in' });
  rig.script = ['later'];
  await rig.watch('watch', { ...probing(site), WATCH_EVERY: '1s', HEARTBEAT_URL: `${rig.receiver.url}/beat` });
  await expect.poll(() => rig.receiver.requests.length).toBeGreaterThan(2);
  expect([site.requests.length, rig.starts.length]).toEqual([0, 1]);
});
