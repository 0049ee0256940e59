import { expect } from '@playwright/test';
import { readFileSync } from 'node:fs';
import type { Alert } from '../../alerts/alert.js';
import { destinationsOf } from '../../alerts/destinations.js';
import { AlertSender } from '../../alerts/sender.js';
import { failed, outboxSchema, undelivered, type Delivery, type Outbox } from '../../alerts/outbox.js';
import type { TestServer } from '../support/server.js';
import { test as base } from '../support/test.js';
import { anAlert, settingsFor } from './samples.js';

const test = base.extend({
  /** A sender over an outbox that is stored as JSON, as it is on disk. */
  start: async ({}, use) => {
    const senders: AlertSender[] = [];
    await use((urls: string[], saved: Outbox = []) => {
      let stored = JSON.stringify(saved);
      const tries: Delivery[] = [];
      const read = () => outboxSchema.parse(JSON.parse(stored));
      const write = (outbox: Outbox) => void (stored = JSON.stringify(outbox));
      const sender = new AlertSender({ settings: settingsFor(urls), read, write, onTry: (one) => tries.push(one) });
      senders.push(sender);
      const post = (changes: Partial<Alert> = {}) => write(sender.address(read(), anAlert(changes), new Date()));
      return { sender, read, post, tries };
    });
    for (const sender of senders) sender.stop();
  },
});

const received = ({ requests }: TestServer): Alert[] => requests.map(({ body }) => JSON.parse(body));
const ids = (server: TestServer) => received(server).map(({ id }) => id);

test('each channel is retried on its own, in order, with the same id', async ({ serve, start }) => {
  const replies = [{ status: 500 }, { status: 302, headers: { location: '/elsewhere' } }];
  const flaky = await serve({ '*': () => replies.shift() ?? {} });
  const [sound, silent] = [await serve({ '*': {} }), await serve({ '*': () => undefined })];
  const { sender, post, read } = start([silent.url, flaky.url, sound.url]);
  post({ id: 'first', event: 'down' });
  post({ id: 'second' });
  sender.wake();
  await expect.poll(() => undelivered(read())).toBe(2);
  expect(ids(flaky)).toEqual(['first', 'first', 'first', 'second']);
  expect(ids(sound)).toEqual(['first', 'second']);

  await sender.settled(10);
  const stopped = sender.settled();
  sender.stop();
  await stopped;
  expect(undelivered(read())).toBe(2);
});

test('after a restart only what is owed goes out, and not before the receiver asked', async ({ serve, start }) => {
  const times: number[] = [];
  const busy = await serve({
    '*': () => (times.push(Date.now()) > 1 ? {} : { status: 429, json: { retry_after: 2.5 } }),
  });
  const sound = await serve({ '*': {} });
  const before = start([busy.url, sound.url]);
  before.post();
  before.sender.wake();
  await expect.poll(() => before.tries.length).toBeGreaterThanOrEqual(2);
  before.sender.stop();
  expect(JSON.stringify(before.read())).not.toContain('127.0.0.1');

  await start([sound.url, busy.url], before.read()).sender.settled();
  expect([new Set(ids(busy)), ids(sound)]).toEqual([new Set(['alert-1']), ['alert-1']]);
  expect(times[1]! - times[0]!).toBeGreaterThanOrEqual(2500);
});

test('"up" overtakes an alert that keeps failing, which then says that it is late', async ({ serve, start }) => {
  const server = await serve({ '*': () => (ids(server).includes('up') ? {} : { status: 500 }) });
  const before = start([server.url]);
  before.post({ id: 'old', event: 'needs-you', text: 'Look.' });
  before.post({ id: 'up' });
  const [old, up] = before.read();
  const backOff = { lastTryAt: old.alert.at, failures: 4, doubts: 0, asked: false };

  const next = start([server.url], [{ ...old, backOff }, up]);
  next.sender.wake();
  await expect.poll(() => next.read()[1].status).toBe('delivered');
  next.sender.stop();
  await start([server.url], next.read()).sender.settled();
  expect(ids(server).slice(0, 3)).toEqual(['old', 'up', 'old']);
  expect(received(server)[2]!.text).toMatch(/^Delayed by .*: Look\.$/);
});

test('a refusal is reported on the other channels, once', async ({ serve, start }) => {
  const [gone, sound] = [await serve({ '*': { status: 410, html: 'channel_is_archived' } }), await serve({ '*': {} })];
  const { sender, post, read } = start([`slack+${gone.url}/secret`, sound.url]);
  for (const id of ['first', 'second']) {
    post({ id });
    await sender.settled();
  }
  expect(received(sound)).toMatchObject([
    { id: 'first' },
    { event: 'needs-you', text: expect.stringContaining('refused by Slack (status 410, "channel_is_archived")') },
    { id: 'second' },
  ]);
  expect(failed(read()).map(({ channel }) => channel)).toEqual(['Slack', 'Slack']);
  expect(gone.requests).toHaveLength(2);
});

test("Apprise's 424 is retried once, and reported as partial", async ({ serve, start }) => {
  const [apprise, sound] = [await serve({ '*': { status: 424 } }), await serve({ '*': {} })];
  const { sender, post, read } = start([`apprise+${apprise.url}/notify/key`, sound.url]);
  post();
  await sender.settled();
  expect(apprise.requests).toHaveLength(2);
  expect(failed(read())).toMatchObject([{ channel: 'Apprise', status: 'partial' }]);
  expect(received(sound)[1]!.text).toContain('only partly delivered by Apprise (status 424)');
});

test('an alert that was saved in format 1 is still sent to its channel', async ({ serve, start }) => {
  const { outbox } = JSON.parse(readFileSync(new URL('outbox-format-1.json', import.meta.url), 'utf8'));
  expect(destinationsOf(['ntfy+http://nas.test/topic'])[0]!.key).toBe(outbox[0].channelKey);
  const server = await serve({ '*': {} });
  await start([server.url], outbox).sender.settled();
  expect(received(server)).toEqual([{ ...outbox[0].alert, text: expect.stringContaining(outbox[0].alert.text) }]);
});

test('channels that all refuse do not report each other for ever', async ({ serve, start }) => {
  const { url } = await serve({ '*': { status: 410 } });
  const { sender, post, read } = start([`${url}/a`, `${url}/b`, `${url}/c`]);
  post();
  await sender.settled();
  expect(failed(read())).toEqual(read());
});

test('what is owed follows a corrected address, and is not dropped in silence with a removed one', async ({
  serve,
  start,
}) => {
  const server = await serve({ '*': {} });
  const before = start([`${server.url}/typo`, `${server.url}/kept`]);
  before.post();

  const corrected = start([`${server.url}/right`, `${server.url}/kept`], before.read());
  await corrected.sender.settled();
  expect(server.requests.map(({ path }) => path).sort()).toEqual(['/kept', '/right']);
  expect(corrected.read()).toMatchObject([{ status: 'delivered' }, { status: 'delivered' }]);

  const removed = start([], before.read());
  await removed.sender.settled();
  const givenUp = { status: 'refused', problem: 'its address is no longer in ALERT_URL' };
  expect(removed.tries).toMatchObject([givenUp, givenUp]);
});
