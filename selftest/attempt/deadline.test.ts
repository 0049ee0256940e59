import { expect } from '@playwright/test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Deadline } from '../../scheduler/attempt/deadline.js';
import { test } from '../support/test.js';

// Timers fire in order however slow the machine is.

test('a hand-off holds the deadline, which then runs on', async () => {
  let expired = false;
  const deadline = new Deadline(50, () => (expired = true));
  deadline.hold(3_600_000);
  await sleep(100);
  expect(expired).toBe(false);
  deadline.release();
  await sleep(100);
  expect(expired).toBe(true);
});

test('a hand-off that never ends holds it only for its wait', async () => {
  let expired = false;
  new Deadline(20, () => (expired = true)).hold(20);
  await sleep(100);
  expect(expired).toBe(true);
});
