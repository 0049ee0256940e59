import { expect } from '@playwright/test';
import { test } from './rig.js';

test('ticks that come during a long attempt start no second one, and one runs when it ends', async ({ rig }) => {
  const beats = () => rig.receiver.requests.filter(({ path }) => path === '/beat').length;
  let startsMeanwhile;
  let startsAfter;
  rig.script = [
    async () => {
      await expect.poll(beats).toBeGreaterThan(3);
      startsMeanwhile = rig.starts.length;
      setImmediate(() => (startsAfter = rig.starts.length));
      return 'unreachable';
    },
    'up',
  ];
  const { watch, done } = await rig.watch('watch', { HEARTBEAT_URL: `${rig.receiver.url}/beat` });
  await done;
  expect([startsMeanwhile, startsAfter]).toEqual([1, 2]);
  expect(watch.status()).toMatchObject({ finished: true, verdict: 'up', attempts: 2, nextAt: null, undelivered: 0 });
  expect(rig.alerts()).toMatchObject([{ event: 'up', attempts: 2 }]);
});

test('a watch does not end until its alert is delivered', async ({ rig }) => {
  const replies = [{ status: 503 }, { status: 503 }, 'ok'];
  rig.receiver.routes['/alerts'] = () => replies.shift();
  rig.script = ['up'];
  await (
    await rig.watch('watch')
  ).done;
  expect([rig.alerts().length, rig.starts.length]).toEqual([3, 1]);
});

test('forever alerts on each change', async ({ rig }) => {
  rig.script = ['up', 'down', 'down', 'up'];
  const { watch } = await rig.watch('watch', { WATCH_MODE: 'forever' });
  await expect.poll(() => rig.starts.length).toBeGreaterThan(4);
  await expect.poll(() => rig.alerts().map(({ event }) => event)).toEqual(['down', 'up']);
  expect(watch.status()).toMatchObject({ finished: false, verdict: 'up', downSince: null });
  expect(watch.healthy()).toBe(true);
});

test('check now cuts a wait short, but not one that protects the account', async ({ rig }) => {
  rig.script = ['challenged', 'unreachable', 'rejected'];
  const { watch } = await rig.watch('watch', { WATCH_EVERY: '24h' });
  for (const attempts of [1, 2]) {
    await expect.poll(() => watch.status().attempts).toBe(attempts);
    expect(watch.checkNow()).toEqual({ accepted: true, message: 'Checking now.' });
  }
  await expect.poll(() => watch.status().attempts).toBe(3);
  expect(watch.checkNow()).toEqual({ accepted: false, message: expect.stringContaining('rejected the last login') });

  expect(watch.trustPassword().accepted).toBe(true);
  expect(watch.checkNow()).toEqual({ accepted: true, message: expect.stringMatching(/checks in 1[12] h/) });
  await new Promise(setImmediate);
  expect(watch.status()).toMatchObject({ attempts: 3, running: null, passwordTrusted: true });
});

test('a paused watch beats but tries nothing, and only --stay remembers the pause', async ({ rig }) => {
  const beats = () => rig.receiver.requests.length;
  const { watch } = await rig.watch('stay', { HEARTBEAT_URL: `${rig.receiver.url}/beat` });
  expect(watch.resume().accepted).toBe(false);
  expect(watch.pause().accepted).toBe(true);
  const before = { starts: rig.starts.length, beats: beats() };
  await expect.poll(beats).toBeGreaterThan(before.beats + 3);
  expect(rig.starts).toHaveLength(before.starts);
  expect(watch.status()).toMatchObject({ paused: true, nextAt: null });
  expect(watch.resume().accepted).toBe(true);
  await expect.poll(() => rig.starts.length).toBeGreaterThan(before.starts);

  watch.pause();
  expect((await rig.open('stay')).status().paused).toBe(true);
  expect((await rig.open('watch')).status().paused).toBe(false);
});

test('under --stay, trusting the password revives a watch that stopped for rejections', async ({ rig }) => {
  rig.script = ['rejected', 'rejected', 'up'];
  const { watch } = await rig.watch('stay', { WATCH_MAX_REJECTIONS: '1' });
  await expect.poll(rig.alerts).toMatchObject([{ event: 'stopped' }]);
  expect([watch.checkNow().accepted, watch.pause().accepted]).toEqual([false, false]);
  expect(watch.trustPassword().accepted).toBe(true);
  await expect.poll(rig.alerts).toMatchObject([{ event: 'stopped' }, { event: 'up', attempts: 3 }]);
  expect(watch.trustPassword().accepted).toBe(false);
});

test('trusting the password does not revive a locked account', async ({ rig }) => {
  rig.script = ['locked'];
  const { watch } = await rig.watch('stay');
  await expect.poll(() => watch.status().finished).toBe(true);
  expect(watch.trustPassword()).toEqual({ accepted: false, message: expect.stringContaining('locked') });
});
