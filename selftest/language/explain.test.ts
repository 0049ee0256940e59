import { expect } from '@playwright/test';
import { test } from '../support/test.js';

test('explain reads its argument, or each line of its input, with no settings', async ({ cli }) => {
  const piped = (input, ...flags) => {
    const { child, done } = cli.start(['explain', ...flags]);
    child.stdin.on('error', () => undefined).end(input);
    return done;
  };
  const [argument, windows, latin1, long, large] = await Promise.all([
    cli.run(['explain', 'Account', 'locked\u001b[2J']),
    piped(Buffer.from('\ufeffНеверный пароль\r\n\r\nCompte déverrouillé\r\n', 'utf16le'), '--json'),
    piped(Buffer.from('Hello\nCompte verrouillé', 'latin1')),
    piped(`Hello\n${'a'.repeat(10_001)}`),
    piped('a\n'.repeat(5_000_001)),
  ]);

  expect(argument).toMatchObject({ code: 0, stdout: 'locked             Account locked [2J\n' });
  expect(windows.lines).toEqual([
    { text: 'Неверный пароль', meaning: 'wrong-credentials' },
    { text: '', meaning: 'neutral' },
    { text: 'Compte déverrouillé', meaning: 'neutral' },
  ]);
  expect(latin1).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('Line 2 is not UTF-8') });
  expect(long).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('Line 2 has more than 10000') });
  expect(large).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('over 10 MB') });
});
