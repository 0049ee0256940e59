import { expect } from '@playwright/test';
import { findDeferral, mostPressing, widgetState, type Evidence, type State } from '../../pages/human-check/state.js';
import { test } from '../support/test.js';

const WORKING: Evidence = {
  rendered: true,
  visible: true,
  token: 'none',
  runsOnSubmit: false,
  neverRetries: false,
  hasCheckbox: false,
  text: 'Verifying...',
  form: 'unsent',
};

test("a widget's state follows from the evidence", () => {
  const table: [Partial<Evidence>, State][] = [
    [{}, 'working'],
    [{ text: 'Success!' }, 'working'],
    [{ token: 'fresh', errorCode: '600010' }, 'passed'],
    [{ token: 'expired' }, 'expired'],
    [{ hasCheckbox: true, errorCode: '600010', runsOnSubmit: true }, 'checkbox'],
    [{ errorCode: '300030' }, 'retrying'],
    [{ errorCode: '110600' }, 'retrying'],
    [{ errorCode: '999999' }, 'retrying'],
    [{ text: 'Überprüfung fehlgeschlagen' }, 'retrying'],
    [{ text: 'Failure!', neverRetries: true }, 'failed'],
    [{ errorCode: '110200' }, 'failed'],
    [{ errorCode: '400070' }, 'failed'],
    [{ rendered: false }, 'announced'],
    [{ rendered: false, script: 'loading' }, 'script-loading'],
    [{ rendered: false, script: 'failed' }, 'script-failed'],
    [{ runsOnSubmit: true }, 'on-submit'],
    [{ runsOnSubmit: true, form: 'pressed' }, 'working'],
    [{ runsOnSubmit: true, form: 'sent' }, 'passed'],
    [{ deferral: 'option', visible: false }, 'likely-on-submit'],
    [{ deferral: 'option' }, 'maybe-on-submit'],
    [{ deferral: 'call', visible: false }, 'maybe-on-submit'],
    [{ deferral: 'option', errorCode: '600010' }, 'retrying'],
  ];
  for (const [evidence, state] of table) {
    expect(widgetState({ ...WORKING, ...evidence }), JSON.stringify(evidence)).toBe(state);
  }
});

test("a site's source shows whether its widget waits for the submit", () => {
  const table: [string, Evidence['deferral']][] = [
    [`render(el, { execution: 'execute' })`, 'option'],
    ['{"execution":"execute"}', 'option'],
    ['window.turnstile?.execute(id)', 'call'],
    [`render(el, { execution: 'render', appearance: 'execute' })`, undefined],
    [`if (options.execution === 'execute') grecaptcha.execute()`, undefined],
  ];
  for (const [source, deferral] of table) expect(findDeferral(['', source]), source).toBe(deferral);
});

test('one widget that has passed does not hide another that has not', () => {
  expect(mostPressing<{ state: State }>([{ state: 'passed' }, { state: 'checkbox' }])).toEqual({ state: 'checkbox' });
});
