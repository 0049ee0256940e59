import { expect, test } from '@playwright/test';
import { conclude, type FlowEnding } from '../../pages/verdict/conclusion.js';

const said = (verdict, reason) => ({ verdict, reason, message: 'Said so' });
const on = (verdict, reason, unproven = false) => ({ lastScreen: { outcome: said(verdict, reason), unproven } });
const PASSED = { status: 'passed' } as const;
const FAILED_EXPECT = {
  error: 'Error: \u001b[2mexpect(\u001b[22mlocator).toBeVisible() failed\n\nLocator: getByText("Hi")\n\nCall log:',
};

const ENDINGS: Record<string, [Partial<FlowEnding>, string]> = {
  'a pass': [{ ...PASSED, ...on('up', 'signed-in') }, 'up flow-passed'],
  'a pass on a page that proves nothing either way': [
    { ...PASSED, ...on('unclear', 'blank-page', true) },
    'up flow-passed',
  ],
  'a pass that sent no password': [{ ...PASSED, submitted: false }, 'error nothing-submitted'],
  'a signed-in page, and no password': [
    { ...PASSED, submitted: false, outcome: said('up', 'signed-in') },
    'error nothing-submitted',
  ],
  'a pass on a rejection': [{ ...PASSED, ...on('rejected', 'http-401') }, 'rejected http-401'],
  'a pass on an outage': [{ ...PASSED, ...on('down', 'maintenance') }, 'down maintenance'],
  'a pass on a code prompt': [{ ...PASSED, ...on('challenged', 'code-needed') }, 'challenged code-needed'],
  'a pass on the form again': [{ ...PASSED, ...on('unclear', 'form-again') }, 'unclear form-again'],
  "a page object's verdict, whatever the error says": [
    { error: 'Wrapped', outcome: said('unclear', 'form-again') },
    'unclear form-again',
  ],
  'a failed expect': [{ ...FAILED_EXPECT, ...on('unclear', 'form-again') }, 'down flow-failed'],
  'a failed expect after signing in': [{ ...FAILED_EXPECT, outcome: said('up', 'signed-in') }, 'down flow-failed'],
  'a failed expect on a wrong password': [
    { ...FAILED_EXPECT, ...on('rejected', 'login-failed') },
    'rejected login-failed',
  ],
  'a locator timeout': [{ error: 'TimeoutError: locator.click: Timeout 500ms exceeded.' }, 'down flow-failed'],
  'a refused connection': [{ error: 'Error: page.goto: net::ERR_CONNECTION_REFUSED' }, 'down flow-failed'],
  'an error of vision': [
    { error: 'VisionError', visionFailure: said('unclear', 'vision-unavailable') },
    'unclear vision-unavailable',
  ],
  'running out of time': [{ status: 'timedOut' }, 'down timeout'],
  'a TypeError': [{ error: 'TypeError: expect(...).toBeThere is not a function' }, 'error flow-error'],
  'a missing secret': [{ error: 'UsageError: PIN is not set.' }, 'error flow-does-not-load'],
  'a skip': [{ status: 'skipped' }, 'error flow-does-not-load'],
};

test("a flow's end becomes a verdict", () => {
  for (const [name, [ending, expected]] of Object.entries(ENDINGS)) {
    const { verdict, reason } = conclude({ status: 'failed', submitted: true, ...ending });
    expect.soft(`${verdict} ${reason}`, name).toBe(expected);
  }
});
