import type { Concept } from './lists.js';
import type { WordRule } from './sentence.js';

// How words combine, in any language. A rule with one part is a list of phrases that say it alone.

/** What a sentence can say. meaning.ts weighs these against each other. */
export const SAYS = {
  wrongPassword: [{ all: ['wrong', 'password'], notAsked: true, unlessInClause: ['tooMany', 'link'] }],
  wrongDetails: [
    { all: ['wrong', 'details'], notAsked: true, unlessInClause: ['tooMany', 'link', 'codeWord'] },
    { all: ['refusal'], notAsked: true },
  ],
  loginFailed: [
    { all: ['loginFailed'], notAsked: true },
    { all: ['failed', 'signIn'], within: 25, notAsked: true },
    { all: ['cannot', 'signIn'], within: 16, notAsked: true },
  ],
  /** "One more try before your account is locked" stands in for a refusal. */
  lockWarning: [{ all: ['disabled', 'hedge', 'tries'], within: 80 }],
  locked: [
    {
      all: ['disabled', 'holder'],
      within: 45,
      notAsked: true,
      unlessInClause: ['hedge', 'unlocked', 'server', 'secondFactor', 'cookies'],
    },
    { all: ['disabled', 'holder', 'tries'], within: 100, notAsked: true, unlessInClause: ['hedge', 'unlocked'] },
    { all: ['lockedOut'], notAsked: true, unlessInClause: ['hedge', 'unlocked'] },
  ],
  /** "The password is wrong, or the account is locked". */
  lockedOrElse: [{ all: ['disabled', 'or', ['wrong', 'refusal']], within: 80 }],
  tooManyTries: [
    { all: ['tooMany', ['tries', 'failed', 'signIn']], within: 50, unlessInClause: ['hedge'] },
    { all: ['throttled'] },
  ],
  programFault: [{ all: ['programFault'] }],
  backendError: [
    { all: ['backendError'] },
    { all: ['server', 'unavailable'], within: 50, unlessInClause: ['admin', 'upkeep', 'holder'] },
    {
      all: ['server', 'connect', ['cannot', 'failed', 'problem']],
      within: 45,
      unless: ['password'],
      unlessInClause: ['admin'],
    },
  ],
  /** Weaker, since a site also says "LDAP error" of a wrong password. Never "Error: ask your system administrator". */
  serverTrouble: [
    { all: ['server', ['error', 'problem', 'expired']], within: 14, unlessInClause: ['admin', 'password', 'holder'] },
    { all: ['system', ['error', 'problem']], within: 6, unlessInClause: ['admin', 'signIn'] },
    { all: ['server', 'occurred'], within: 40, unless: ['admin', 'signIn', 'hedge', 'password'] },
  ],
  outOfService: [
    // Not a notice of maintenance to come, which has both.
    { all: ['maintenance'], unlessInClause: ['upkeep'] },
    { all: ['maintenance'], unlessInClause: ['hedge'] },
    {
      all: ['upkeep', ['now', 'unavailable', 'disabled', 'afterAWhile']],
      within: 50,
      unlessInClause: ['hedge', 'done'],
    },
    { all: ['unavailable', ['now', 'system']], within: 30, notAsked: true, unlessInClause: ['holder', 'hedge'] },
  ],
  upkeep: [{ all: ['upkeep'] }],
  waitingRoom: [{ all: ['waitingRoom'] }],
  ourFault: [{ all: ['ourFault'] }],
  mishap: [{ all: ['mishap'] }, { all: ['occurred', ['error', 'problem']], within: 30, unlessInClause: ['hedge'] }],
  later: [{ all: ['afterAWhile', 'retry'], within: 40 }],
  notNow: [{ all: ['cannot', 'now'], notAsked: true }],
  error: [{ all: ['error'] }],
  retry: [{ all: ['retry'] }],
  password: [{ all: ['password'] }],
  apology: [{ all: ['apology'] }],
  humanCheck: [{ all: ['humanCheck'] }],
  smallPrint: [{ all: ['conditions'] }],
  code: [
    {
      all: ['codeWord', ['enter', 'sent', 'authenticator', 'wrong', 'expired']],
      within: 90,
      unlessInClause: ['promotion', 'password'],
    },
    { all: ['codeWord', 'oneTimeCode', 'email'], unlessInClause: ['password'] },
    { all: ['secondFactor', ['must', 'enter']] },
    { all: ['authenticator', 'enter'] },
  ],
} satisfies Record<string, WordRule[]>;

/** Concepts that are also said by a combination of words, besides their own phrases. */
export const COMBINED: Partial<Record<Concept, WordRule[]>> = {
  demand: [
    { all: ['expired', 'password'], within: 30, unlessInClause: ['expiring', 'hedge', 'link', 'codeWord'] },
    { all: ['must', 'renew', 'profile'], within: 50, unless: ['hedge'] },
    { all: ['must', 'renew', 'password'], within: 50, unless: ['expiring', 'hedge', 'email', 'link'] },
    { all: ['must', 'confirm', ['email', 'holder']], unless: ['codeWord'] },
    { all: ['confirm', 'email'], within: 30, unless: ['codeWord', 'password', 'done'] },
    { all: ['confirm', 'holder'], within: 8, unless: ['codeWord', 'password', 'done', 'renew', 'signUp'] },
    { all: ['unconfirmed', ['email', 'holder']], within: 50 },
    { all: ['conditions', 'must', 'accept'], within: 70 },
    { all: ['conditions', 'renew'], within: 25 },
  ],
  offer: [{ all: ['expiring', 'password'], within: 40 }],
  sentToUser: [{ all: ['sent', ['codeWord', 'link']], within: 70 }],
};
