import { confirm, intro, isCancel, log, outro, password, S_BAR, text } from '@clack/prompts';
import { UsageError } from '../../common/usage-error.js';
import type { Dialogue } from './dialogue.js';

export function terminalDialogue(): Dialogue {
  intro('loginwatch');
  return {
    async ask(question) {
      // Unlike confirm, these prompts do not draw the margin of further lines.
      const message = question.message.replaceAll('\n', `\n${S_BAR}  `);
      const options = { message, validate: (answer = '') => question.check(answer) };
      const answer = await (question.hidden ? password({ ...options, clearOnError: true }) : text(options));
      if (isCancel(answer)) throw new UsageError('Cancelled. Nothing was written.');
      return answer;
    },
    confirm: async (message, initialValue) => {
      const answer = await confirm({ message, initialValue });
      if (isCancel(answer)) throw new UsageError('Cancelled.');
      return answer;
    },
    say: (message) => log.step(message),
    warn: (message) => log.warn(message),
    end: (message) => outro(message),
  };
}
