// npx tsx bench/languages.ts, after a build: what the languages cost an attempt, from import to the last question.
import { buildSync } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Concept } from '../pages/language/lists.js';
import { builtFile } from '../system/built-file.js';
import { median } from './cost/measure.js';

const ROUNDS = 21;
/** What an attempt on a site like the demo asks of the form's labels, and of the lines of the page behind it. */
const OF_LABELS: Concept[] = [
  ...([
    'username',
    'password',
    'captcha',
    'decoy',
    'oneTimeCode',
    'optional',
    'extra',
    'newOrAgain',
    'personal',
  ] as const),
  ...([
    'signIn',
    'signUp',
    'signInOrUp',
    'signOut',
    'next',
    'forgot',
    'change',
    'newsletter',
    'search',
    'aside',
  ] as const),
  ...(['social', 'singleSignOn', 'passwordless', 'with', 'ownAccount', 'returning', 'haveAccount', 'pay'] as const),
];
const OF_LINES: Concept[] = [
  'offer',
  'demand',
  'secondFactor',
  'sentToUser',
  'failureHeadline',
  'loading',
  'someLetters',
];
const LABELS = ['Sign in', 'Email address', 'Password', 'btn btn-primary', '/account/login', 'Sign out'];
const LINES = [
  'Your account · Harbour Books',
  'Signed in as reader@example.com.',
  'Recent orders',
  'Moby-Dick',
  'On its way',
];

// Inside the package, where the bundle finds the languages' files.
const folder = mkdtempSync(builtFile('bench-'));
try {
  // Bundled as the build does it, and run in a new process each time, as an attempt is.
  buildSync({
    stdin: {
      contents: "export { words } from './words.js'; export { readMessage } from './meaning.js';",
      resolveDir: fileURLToPath(new URL('../pages/language', import.meta.url)),
    },
    bundle: true,
    platform: 'node',
    format: 'esm',
    outfile: join(folder, 'languages.mjs'),
  });
  // An attempt has loaded other files before this one.
  writeFileSync(join(folder, 'earlier.mjs'), "import 'node:fs'; import 'node:module'; import 'node:path';");
  const script = `
    await import('./earlier.mjs');
    const start = performance.now();
    const { words, readMessage } = await import('./languages.mjs');
    const loaded = performance.now();
    const ask = (concepts, texts) => concepts.forEach((concept) => texts.forEach((text) => words[concept].in(text)));
    ask(${JSON.stringify(OF_LABELS)}, ${JSON.stringify(LABELS)});
    ask(${JSON.stringify(OF_LINES)}, ${JSON.stringify(LINES)});
    ${JSON.stringify(LINES)}.forEach((line) => readMessage(line));
    process.stdout.write([loaded - start, performance.now() - loaded].join());`;
  const rounds = Array.from({ length: ROUNDS }, () =>
    execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd: folder, env: {}, encoding: 'utf8' })
      .split(',')
      .map(Number),
  );
  const [load = 0, use = 0] = [0, 1].map((part) => median(rounds.map((round) => round[part] ?? 0)));
  console.log(`Medians of ${ROUNDS} rounds: ${load.toFixed(0)} ms to import, ${use.toFixed(0)} ms of first use.`);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
