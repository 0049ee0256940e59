import { expect } from '@playwright/test';
import { probePurpose } from '../../scheduler/policy/looks-back.js';
import { manualClock, test } from './rig.js';
import { ALL_KINDS, EVERY, play } from './story.js';

// So long that only the probe can bring an attempt.
const probing = (site) => ({ LOGIN_URL: `${site.url}/login`, WATCH_EVERY: '24h', WATCH_PROBE_EVERY: '20ms' });

test('it runs only while the login page does not load, or a human check is in the way', () => {
  const kindsFor = (purpose) => ALL_KINDS.filter((kind) => probePurpose(play(kind).state) === purpose);
  expect(kindsFor('outage')).toEqual(['unreachable', 'offline', 'untrusted', 'later', 'muchLater']);
  expect(kindsFor('check')).toEqual(['challenged', 'tokenRefused']);
});

const CHALLENGE = { status: 403, headers: { 'cf-mitigated': 'challenge' } };

test('behind a human check it tells of the end of an outage, with no further attempt', async ({ rig, serve }) => {
  const site = await serve({ '/login': CHALLENGE });
  const probed = () => expect.poll(() => site.requests.length).toBeGreaterThan(site.requests.length + 2);
  rig.script = ['challenged'];
  await rig.watch('watch', probing(site));
  for (const reply of [CHALLENGE, { status: 200 }, { status: 502 }]) {
    site.routes['/login'] = reply;
    await probed();
  }
  expect(rig.alerts()).toMatchObject([{ reason: 'human-check' }]);

  site.routes['/login'] = CHALLENGE;
  await expect.poll(rig.alerts).toMatchObject([{}, { event: 'needs-you', reason: 'looks-back' }]);
  await probed();
  expect([rig.alerts().length, rig.starts.length]).toEqual([2, 1]);
});

test('under tick it looks once a run, and never after a block', async ({ rig, serve }) => {
  const site = await serve({});
  const clock = manualClock();
  rig.script = ['challenged'];
  for (const status of [200, 502, 200, 403, 502]) {
    site.routes['/login'] = { status };
    await (await rig.open('tick', { LOGIN_URL: `${site.url}/login`, WATCH_PROBE_EVERY: '30s' }, clock)).tick(EVERY);
    clock.pass(EVERY / 4);
  }
  expect(rig.alerts().map(({ reason }) => reason)).toEqual(['human-check', 'looks-back']);
  expect([site.requests.length, rig.starts.length]).toEqual([3, 1]);
});

test('a page that starts to answer brings an attempt, at most once an interval', async ({ rig, serve }) => {
  const site = await serve({ '/login': { status: 502 } });
  const probed = (more) => expect.poll(() => site.requests.length).toBeGreaterThan(site.requests.length + more);
  rig.script = ['unreachable'];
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
    rig.script = ['unreachable'];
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
