import { UNREADABLE } from '../../common/settings/text-file.js';
import { envLine } from '../../common/settings/env-file.js';
import { settingsSchema, type SettingName } from '../../common/settings/schema.js';
import type { Dialogue, Question } from './dialogue.js';

const SURE = `Are you sure that this password is right?
An outage can look like a wrong password. Yes: keep trying when it is rejected.
No: stop at the third rejection, so that the account is not locked.`;
const WHERE = `Where should alerts go? (empty for this terminal only)
A Slack, Discord, Teams, Telegram or other webhook address,
or https://ntfy.sh/a-topic-nobody-can-guess with the ntfy app on your phone.`;

/** Asks for the settings, and gives the text of the env file. */
export async function askForEnvFile(dialogue: Dialogue): Promise<string> {
  const url = await dialogue.ask({ message: 'What is the address of the login page?', check: required('LOGIN_URL') });
  const username = await dialogue.ask({
    message: 'What is your username? (empty if the site asks only for a password)',
    check: optional('LOGIN_USERNAME'),
  });
  const password = await dialogue.ask({
    message: 'What is your password?',
    hidden: true,
    check: required('LOGIN_PASSWORD'),
  });
  const sure = await dialogue.confirm(SURE, false);
  const alerts = await dialogue.ask({ message: WHERE, check: optional('ALERT_URL') });
  return [
    '# This file holds a password: keep it out of version control. Other settings are in .env.example.',
    envLine('LOGIN_URL', url.trim()),
    envLine('LOGIN_USERNAME', username.trim()),
    envLine('LOGIN_PASSWORD', password),
    envLine('ALERT_URL', alerts.trim()),
    ...(sure ? ['# You are sure of the password, so a rejection is retried.', 'WATCH_MAX_REJECTIONS=off'] : []),
    '',
  ].join('\n');
}

function required(name: SettingName): Question['check'] {
  return (answer) => (answer ? problemWith(name, answer) : `${name} is required.`);
}

function optional(name: SettingName): Question['check'] {
  return (answer) => (answer.trim() ? problemWith(name, answer) : undefined);
}

function problemWith(name: SettingName, answer: string): string | undefined {
  if (UNREADABLE.test(answer)) return `${name} is not UTF-8 text.`;
  const [issue] = settingsSchema.shape[name].safeParse(answer).error?.issues ?? [];
  return issue && `${name} ${issue.message}`;
}
