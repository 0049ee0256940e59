import { confirm, intro, isCancel, log, outro, password, S_BAR, select, text } from '@clack/prompts';
import { UsageError } from '../../common/usage-error.js';
import type { Dialogue } from './dialogue.js';

export function terminalDialogue(): Dialogue {
  intro('loginwatch');
  return {
    async ask(prompt) {
      // Unlike confirm, these prompts do not draw the margin of further lines.
      const message = prompt.message.replaceAll('\n', `\n${S_BAR}  `);
      const options = { message, validate: (answer = '') => prompt.check(answer) };
      return unlessCancelled(await (prompt.hidden ? password({ ...options, clearOnError: true }) : text(options)));
    },
    confirm: async (message, initialValue) => unlessCancelled(await confirm({ message, initialValue })),
    async choose(message, choices) {
      const options = choices.map((choice) => ({ ...choice, value: choice }));
      return unlessCancelled(await select({ message, options })).value;
    },
    say: (message) => log.step(message),
    warn: (message) => log.warn(message),
    end: (message) => outro(message),
  };
}

function unlessCancelled<T>(answer: T): Exclude<T, symbol> {
  if (isCancel(answer)) throw new UsageError('Cancelled.');
  return answer as Exclude<T, symbol>;
}
