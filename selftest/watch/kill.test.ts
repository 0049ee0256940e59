import { expect } from '@playwright/test';
import { readdirSync } from 'node:fs';
import { ANSWER, logged, test, trap } from './scene.js';

test('killed after the pass and again in mid-delivery, it delivers with no new login', async ({ cli, scene }) => {
  scene.receiver.routes['*'] = { status: 503 };
  const first = cli.start(['watch'], scene.env);
  await expect.poll(() => scene.state()?.ended?.verdict, { intervals: [20], timeout: 120_000 }).toBe('up');
  first.child.kill('SIGKILL');
  await first.done;
  expect((await cli.run(['status', '--json'])).lines).toMatchObject([{ finished: true, undelivered: 1 }]);

  const second = cli.start(['watch'], scene.env);
  scene.receiver.routes['*'] = trap(() => second.child.kill('SIGKILL')).route;
  await second.done;

  scene.receiver.routes['*'] = 'ok';
  const third = await cli.run(['watch'], scene.env);
  expect(third.code).toBe(0);
  expect(logged(third, 'delivery')).toMatchObject([{ status: 'delivered' }]);
  expect(new Set(scene.alerts().map(({ id, event }) => `${event} ${id}`)).size).toBe(1);
  expect(scene.logins()).toBe(1);
});

test('a kill buys no guess, and the stop holds until the user acts', async ({ cli, scene }) => {
  const env = { ...scene.env, WATCH_MAX_REJECTIONS: '2' };
  const first = cli.start(['watch'], env);
  scene.answer(() => (scene.logins() === 1 ? ANSWER.rejected : void first.child.kill('SIGKILL')));
  await first.done;

  expect((await cli.run(['watch'], env)).code).toBe(3);
  const again = await cli.run(['watch'], env);
  expect([again.code, again.stdout]).toEqual([3, expect.stringContaining('WATCH_MAX_REJECTIONS=off')]);
  expect((await cli.run(['tick'], env)).code).toBe(0);
  expect(scene.alerts().map(({ event, verdict }) => [event, verdict])).toEqual([
    ['needs-you', 'rejected'],
    ['stopped', 'rejected'],
  ]);
  expect(scene.logins()).toBe(2);

  scene.answer(ANSWER.up);
  expect((await cli.run(['watch'], { ...env, LOGIN_PASSWORD: 'the-right-one' })).code).toBe(0);
  expect(scene.alerts().slice(2)).toMatchObject([{ event: 'up' }]);
});

for (const [signal, code] of [
  ['SIGTERM', 143],
  ['SIGINT', 130],
] as const) {
  test(`a watch holds its folder until ${signal} stops it in mid-attempt`, async ({ cli, scene }) => {
    // eslint-disable-next-line playwright/no-skipped-test
    test.skip(process.platform === 'win32', 'Windows kills a process without a signal.');
    const { route, sprung } = trap();
    scene.site.routes['GET /login'] = route;
    const watch = cli.start(['watch'], { ...scene.env, WATCH_TIMEOUT: '10m' });
    await Promise.race([sprung, watch.done]);

    const rival = await cli.run(signal === 'SIGTERM' ? ['watch'] : ['reset'], scene.env);
    expect([rival.code, rival.stderr]).toEqual([8, expect.stringContaining(`process ${watch.child.pid}`)]);
    expect((await cli.run(['status'])).stdout).toMatch(/Running\. Attempt #1[^]*Page +http/);

    watch.child.kill(signal);
    expect((await watch.done).code).toBe(code);
    expect(readdirSync(scene.dir)).toEqual(['state.json']);
    expect(scene.state()).toMatchObject({ inFlight: null, history: [], outbox: [] });
  });
}
