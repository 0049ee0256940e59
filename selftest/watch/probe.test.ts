import { expect } from '@playwright/test';
import { probePurpose } from '../../scheduler/policy/looks-back.js';
import { manualClock, test } from './scripted-test.js';
import { ALL_KINDS, EVERY, play } from './play.js';

// So long that only the probe can bring an attempt.
const probing = (site) => ({ LOGIN_URL: `${site.url}/login`, WATCH_EVERY: '24h', WATCH_PROBE_EVERY: '20ms' });

test('it runs only while the login page does not load, or a human check is in the way', () => {
  const kindsFor = (purpose) => ALL_KINDS.filter((kind) => probePurpose(play(kind).state) === purpose);
  expect(kindsFor('outage')).toEqual(['unreachable', 'offline', 'untrusted', 'later', 'muchLater']);
  expect(kindsFor('check')).toEqual(['challenged', 'tokenRefused']);
});

const CHALLENGE = { status: 403, headers: { 'cf-mitigated': 'challenge' } };

test('behind a human check it tells of the end of an outage, with no further attempt', async ({ scripted, serve }) => {
  const site = await serve({ '/login': CHALLENGE });
  const probed = () => expect.poll(() => site.requests.length).toBeGreaterThan(site.requests.length + 2);
  scripted.script = ['challenged'];
  await scripted.watch('watch', probing(site));
  for (const reply of [CHALLENGE, { status: 200 }, { status: 502 }]) {
    site.routes['/login'] = reply;
    await probed();
  }
  expect(scripted.alerts()).toMatchObject([{ reason: 'human-check' }]);

  site.routes['/login'] = CHALLENGE;
  await expect.poll(scripted.alerts).toMatchObject([{}, { event: 'needs-you', reason: 'looks-back' }]);
  await probed();
  expect([scripted.alerts().length, scripted.starts.length]).toEqual([2, 1]);
});

test('under tick it looks once a run, and never after a block', async ({ scripted, serve }) => {
  const site = await serve({});
  const clock = manualClock();
  scripted.script = ['challenged'];
  for (const status of [200, 502, 200, 403, 502]) {
    site.routes['/login'] = { status };
    await (
      await scripted.open('tick', { LOGIN_URL: `${site.url}/login`, WATCH_PROBE_EVERY: '30s' }, clock)
    ).tick(EVERY);
    clock.pass(EVERY / 4);
  }
  expect(scripted.alerts().map(({ reason }) => reason)).toEqual(['human-check', 'looks-back']);
  expect([site.requests.length, scripted.starts.length]).toEqual([3, 1]);
});

test('a page that starts to answer brings an attempt, at most once an interval', async ({ scripted, serve }) => {
  const site = await serve({ '/login': { status: 502 } });
  const probed = (more) => expect.poll(() => site.requests.length).toBeGreaterThan(site.requests.length + more);
  scripted.script = ['unreachable'];
  await scripted.watch('watch', {
    ...probing(site),
    LOGIN_USERNAME: 'someone',
    LOGIN_HEADERS: '{"x-key":"key-value"}',
  });
  await probed(3);
  expect(scripted.starts).toHaveLength(1);

  for (const status of [200, 502, 200]) {
    site.routes['/login'] = { status };
    await probed(3);
    expect(scripted.starts).toHaveLength(2);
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
  test(`it is silent after ${name}, through later attempts`, async ({ scripted, serve }) => {
    const site = await serve({ '/login': reply });
    scripted.script = ['unreachable'];
    await scripted.watch('watch', { ...probing(site), WATCH_EVERY: '1s' });
    await expect.poll(() => site.requests.length).toBeGreaterThan(0);
    await expect.poll(() => scripted.starts.length).toBeGreaterThan(scripted.starts.length + 1);
    const asked = site.requests.length;
    await expect.poll(() => scripted.starts.length).toBeGreaterThan(scripted.starts.length + 1);
    expect(site.requests).toHaveLength(asked);
  });
}

test("it waits out an attempt's Retry-After", async ({ scripted, serve }) => {
  const site = await serve({ '/login': 'Sign in' });
  scripted.script = ['later'];
  await scripted.watch('watch', {
    ...probing(site),
    WATCH_EVERY: '1s',
    HEARTBEAT_URL: `${scripted.receiver.url}/beat`,
  });
  await expect.poll(() => scripted.receiver.requests.length).toBeGreaterThan(2);
  expect([site.requests.length, scripted.starts.length]).toEqual([0, 1]);
});
