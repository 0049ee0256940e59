import { createInterface } from 'node:readline';
import { UsageError } from '../../common/usage-error.js';
import type { Dialogue } from './dialogue.js';

/** Takes one answer a line. A bad one ends the dialogue, since asking again would shift all the others. */
export function pipedDialogue(): Dialogue {
  const reader = createInterface({ input: process.stdin, crlfDelay: Infinity });
  const lines = reader[Symbol.asyncIterator]();
  const refuse = (problem: string) =>
    new UsageError(`${problem}\nPipe the answers one a line, or run "loginwatch init" on a terminal.`);
  const read = async (message: string) => {
    console.log(message);
    const line = await lines.next();
    return line.done ? '' : line.value.replace(/^\uFEFF/, '');
  };
  const choose: Dialogue['choose'] = async (message, choices) => {
    const values = choices.map(({ value }) => value).filter(Boolean);
    const answer = (await read(`${message} (${values.join('/')})`)).trim().toLowerCase();
    const chosen = answer
      ? (choices.find(({ value }) => value.toLowerCase() === answer) ??
        choices.find(({ value }) => answer.length === 1 && value.toLowerCase().startsWith(answer)))
      : choices.at(-1);
    if (!chosen) throw refuse(`${message} Answer ${values.join(' or ')}.`);
    return chosen.value;
  };
  return {
    async ask(prompt) {
      const answer = await read(prompt.message);
      const problem = prompt.check(answer);
      if (problem) throw refuse(problem);
      return answer;
    },
    async confirm(message) {
      const answer = await read(`${message} (y/N)`);
      if (!/^\s*(y|yes|n|no)?\s*$/i.test(answer)) throw refuse(`${message} Answer y or n.`);
      return /y/i.test(answer);
    },
    choose,
    say: (text) => console.log(text),
    warn: (text) => console.error(text),
    end: (text) => console.log(text),
    close: () => process.stdin.destroy(),
  };
}
