import type { Outcome } from '../../common/verdict.js';

/** Why a form that was found was not sent. */
export const FAILURES = {
  usernameNeeded: {
    verdict: 'error',
    reason: 'username-needed',
    message: 'The login form asks for a username, and LOGIN_USERNAME is not set.',
  },
  notAPasswordBox: {
    verdict: 'error',
    reason: 'not-a-password-box',
    message:
      'The box for the password would show it in clear, so it was not typed. Point LOGIN_PASSWORD_SELECTOR at a password input.',
  },
  doesNotTakeInput: {
    verdict: 'down',
    reason: 'form-not-usable',
    message: 'The login form does not keep what is typed into it.',
  },
  formVanished: {
    verdict: 'down',
    reason: 'form-not-usable',
    message: 'The login form went away before it could be sent.',
  },
  buttonDisabled: {
    verdict: 'down',
    reason: 'submit-disabled',
    message: "The login form's button stayed disabled after the form was filled in.",
  },
  insecure: (address: string): Outcome => ({
    verdict: 'down',
    reason: 'insecure-login',
    message: `The password was held back: LOGIN_URL is HTTPS, but the login uses plain HTTP at ${new URL(address).origin}.`,
  }),
} as const;
