import { expect, test } from '@playwright/test';
import { readdirSync } from 'node:fs';
import { languagesIn, SCRIPTS } from '../../pages/language/language.js';
import { LIST_NAMES } from '../../pages/language/lists.js';
import { meaningOf, readMessage } from '../../pages/language/meaning.js';
import { Searchable } from '../../pages/language/matcher.js';
import { normalise } from '../../pages/language/normalise.js';
import { words } from '../../pages/language/words.js';
import { SAMPLES } from './samples.js';

const REQUIRED = `username password oneTimeCode signIn signOut signUp forgot continue decline later cancel accept refuse
  offer demand notARobot failed maintenance mishap apology details wrong holder disabled unlocked hedge tooMany tries
  retry minutes server system error unavailable now codeWord enter sent must renew expired confirm email`.split(/\s+/);

const BUTTONS = ['signIn', 'signOut', 'signUp', 'accept', 'cancel', 'decline', 'later'];

const languages = () => Object.keys(SCRIPTS).flatMap(languagesIn);

test('every language has samples, the lists that a login needs, and no unknown list', () => {
  const folders = readdirSync(new URL('../../pages/language/languages', import.meta.url));
  expect(folders.sort()).toEqual(Object.keys(SCRIPTS).sort());
  expect(
    languages()
      .map(({ code }) => code)
      .sort(),
  ).toEqual(Object.keys(SAMPLES).sort());
  const faults = languages().flatMap(({ code, lists }) => [
    ...REQUIRED.filter((name) => !lists.has(name)).map((name) => `${code} lacks ${name}`),
    ...[...lists.keys()].filter((name) => !LIST_NAMES.includes(name)).map((name) => `${code} has ${name}`),
  ]);
  expect(faults).toEqual([]);
});

test('every phrase uses only the known signs, and finds its own example', () => {
  const faulty = languages().flatMap(({ code, script, lists }) =>
    [...lists].flatMap(([name, list]) =>
      list.split(/,\s+/).flatMap((phrase) => {
        const example = phrase.replace(/\S*\/|[=^*]|~ /g, '').replaceAll('#', '7');
        const isPlain = /^[=^]?[\p{L}\p{M}\d*/#~' -]+$/u.test(phrase);
        // A phrase in Latin letters is met only inside a text of its language's script.
        const isBorrowed = script !== 'latin' && /^[ -~]+$/.test(example);
        return isPlain && (isBorrowed || new Searchable(normalise(example)).is(name))
          ? []
          : `${code} ${name}: ${phrase}`;
      }),
    ),
  );
  expect(faulty).toEqual([]);
});

test('each language is read', () => {
  for (const [code, rows] of Object.entries(SAMPLES)) {
    const [signIn, signOut, later, offer, ...messages] = rows.flatMap((row) => row.split(' | '));
    const read = {
      buttons: [signIn, signOut, later].map((label) => BUTTONS.filter((concept) => words[concept].starts(label))),
      onlySignIn: words.signIn.is(signIn),
      offer: ['offer', 'demand'].filter((concept) => words[concept].in(offer)),
      meanings: messages.map(meaningOf),
      waitMs: readMessage(messages[3])?.waitMs,
    };
    expect.soft(read, code).toEqual({
      buttons: [['signIn'], ['signOut'], ['decline', 'later']],
      onlySignIn: true,
      offer: ['offer'],
      meanings: ['wrong-credentials', 'locked', 'neutral', 'throttled', 'outage', 'code', 'action-needed'],
      waitMs: 300_000,
    });
  }
});
