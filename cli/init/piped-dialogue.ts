import { createInterface } from 'node:readline';
import { UsageError } from '../../common/usage-error.js';
import type { Dialogue } from './dialogue.js';

/** Takes one answer a line. A bad one ends the dialogue, since asking again would shift all the others. */
export function pipedDialogue(): Dialogue {
  const reader = createInterface({ input: process.stdin, crlfDelay: Infinity });
  const lines = reader[Symbol.asyncIterator]();
  const ask: Dialogue['ask'] = async (question) => {
    console.log(question.message);
    const line = await lines.next();
    const answer = line.done ? '' : line.value.replace(/^\uFEFF/, '');
    const problem = question.check(answer);
    if (problem)
      throw new UsageError(`${problem}\nPipe the answers one a line, or run "loginwatch init" on a terminal.`);
    return answer;
  };
  return {
    ask,
    async confirm(message) {
      const check = (answer: string) =>
        /^\s*(y|yes|n|no)?\s*$/i.test(answer) ? undefined : `${message} Answer y or n.`;
      return /y/i.test(await ask({ message: `${message} (y/N)`, check }));
    },
    say: (text) => console.log(text),
    warn: (text) => console.error(text),
    end: (text) => console.log(text),
    close: () => process.stdin.destroy(),
  };
}
