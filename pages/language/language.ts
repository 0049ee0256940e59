/**
 * One language's words. Each list is phrases separated by commas, in which case, accents and punctuation do not count:
 *
 *     sign in        whole words; the space is optional, so it finds `signIn` and `/sign-in` too
 *     inval*         `*` is more letters, at either end or inside
 *     log-in/logon   `/` gives choices for one word, and `-` is a space inside a choice
 *     wait ~ again   `~` is up to four words
 *     error #        `#` is a number
 *     =no            only as the whole text, or as its whole first clause for `starts`
 *     ^saving        only at the start
 */
export type Language = { script: Script } & Partial<Record<ListName, string>>;

/** A language is consulted only for a text that has some of its letters. */
export const SCRIPTS = {
  Latin: /[a-z\d]/,
  Cyrillic: /[\u0400-\u052f]/,
  Greek: /[\u0370-\u03ff]/,
  Hebrew: /[\u0590-\u05ff]/,
  Arabic: /[\u0600-\u06ff]/,
  Devanagari: /[\u0900-\u097f]/,
  Bengali: /[\u0980-\u09ff]/,
  Thai: /[\u0e00-\u0e7f]/,
  Georgian: /[\u10a0-\u10ff]/,
  Japanese: /[\u3040-\u30ff\u3400-\u9fff]/,
  Han: /[\u3400-\u9fff]/,
  Hangul: /[\uac00-\ud7af]/,
};
export type Script = keyof typeof SCRIPTS;

/** What the form finder and the judge ask about. */
export const CONCEPTS = [
  // What a field asks for.
  ...['username', 'password', 'newOrAgain', 'personal', 'extra', 'captcha', 'decoy', 'remember', 'terms', 'optional'],
  ...['oneTimeCode', 'code', 'codeContext', 'otherCode', 'onScreenKeyboard', 'someLetters'],
  // What a form or a button is for.
  ...['signIn', 'signOut', 'signUp', 'signInOrUp', 'forgot', 'change', 'newsletter', 'search', 'next', 'continue'],
  ...['aside', 'returning', 'haveAccount', 'loading', 'yes', 'decline', 'later', 'cancel', 'goBack'],
  // Cookie notices.
  ...['cookies', 'refuse', 'accept', 'pay', 'keepChoice', 'all', 'choose', 'close', 'acknowledge'],
  // Ways in.
  ...['social', 'passwordless', 'singleSignOn', 'with', 'ownAccount', 'use', 'account'],
  // What follows the password.
  ...['accountArea', 'accountMenu', 'offer', 'demand', 'sentToUser', 'authenticator', 'secondFactor'],
  ...['failureHeadline', 'trouble', 'blocked', 'programFault', 'notARobot', 'failed'],
] as const;
export type Concept = (typeof CONCEPTS)[number];

/** Phrases that give a message its kind by themselves. */
type Statement =
  | 'refusal'
  | 'loginFailed'
  | 'lockedOut'
  | 'throttled'
  | 'backendError'
  | 'maintenance'
  | 'waitingRoom'
  | 'ourFault'
  | 'mishap'
  | 'apology'
  | 'humanCheck';

/** Words that mean something only together, as rules.ts combines them. */
type Part =
  | ('details' | 'wrong' | 'or' | 'and')
  | ('holder' | 'disabled' | 'unlocked' | 'hedge')
  | ('tooMany' | 'tries' | 'retry' | 'afterAWhile' | 'seconds' | 'minutes' | 'hours')
  | ('server' | 'system' | 'admin' | 'error' | 'problem' | 'occurred' | 'cannot' | 'connect')
  | ('unavailable' | 'now' | 'upkeep')
  | ('codeWord' | 'promotion' | 'enter' | 'sent' | 'link')
  | ('must' | 'renew' | 'expired' | 'expiring' | 'confirm' | 'unconfirmed' | 'done')
  | ('email' | 'profile' | 'conditions');

export type ListName = Concept | Statement | Part;

/** Lists that take in others, so that no language says a word twice. */
export const INCLUDES: Partial<Record<ListName, ListName[]>> = {
  username: ['email'],
  terms: ['conditions'],
  code: ['codeWord'],
  codeContext: ['sent'],
  otherCode: ['promotion'],
  next: ['continue'],
  aside: ['cancel'],
  decline: ['later'],
  ownAccount: ['email'],
  failureHeadline: ['error', 'upkeep'],
  trouble: ['error', 'problem', 'failed', 'cannot'],
  failed: ['error'],
  backendError: ['programFault'],
  humanCheck: ['notARobot'],
  details: ['password', 'email', 'holder'],
};
