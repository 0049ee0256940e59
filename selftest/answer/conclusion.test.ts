import { expect, test } from '@playwright/test';
import { conclude, type Ending } from '../../fixtures/conclusion.js';

const said = (verdict, reason) => ({ verdict, reason, message: 'Said so' });
const FAILED_EXPECT =
  'Error: \u001b[2mexpect(\u001b[22mlocator).toBeVisible() failed\n\nLocator: getByText("Hi")\n\nCall log:';

const ENDINGS: Record<string, [Partial<Ending>, verdict: string, reason: string]> = {
  'a pass': [{ status: 'passed' }, 'up', 'flow-passed'],
  'a pass that sent no password': [{ status: 'passed', submitted: false }, 'error', 'nothing-submitted'],
  'a pass over a rejection': [{ status: 'passed', glance: said('rejected', 'http-401') }, 'rejected', 'http-401'],
  'a pass over a 5xx': [{ status: 'passed', glance: said('down', 'http-502') }, 'down', 'http-502'],
  "a page object's verdict": [
    { error: 'VerdictError: unclear (form-again): Said so', outcome: said('unclear', 'form-again') },
    'unclear',
    'form-again',
  ],
  'a failed expect': [{ error: FAILED_EXPECT }, 'down', 'flow-failed'],
  'a failed expect after signing in': [
    { error: FAILED_EXPECT, outcome: said('up', 'signed-in') },
    'down',
    'flow-failed',
  ],
  'a failed expect on a wrong password': [
    { error: FAILED_EXPECT, glance: said('rejected', 'login-failed') },
    'rejected',
    'login-failed',
  ],
  'a locator timeout': [{ error: 'TimeoutError: locator.click: Timeout 500ms exceeded.' }, 'down', 'flow-failed'],
  'a refused connection': [{ error: 'Error: page.goto: net::ERR_CONNECTION_REFUSED' }, 'down', 'flow-failed'],
  'running out of time': [{ status: 'timedOut' }, 'down', 'timeout'],
  'a TypeError': [{ error: 'TypeError: expect(...).toBeThere is not a function' }, 'error', 'flow-error'],
  'a missing secret': [{ error: 'UsageError: PIN is not set.' }, 'error', 'flow-does-not-load'],
  'a skip': [{ status: 'skipped' }, 'error', 'flow-does-not-load'],
};

for (const [name, [ending, verdict, reason]] of Object.entries(ENDINGS)) {
  test(`${name} is ${verdict}`, () => {
    expect(conclude({ status: 'failed', submitted: true, ...ending })).toMatchObject({ verdict, reason });
  });
}
