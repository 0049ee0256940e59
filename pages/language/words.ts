import * as consent from './lists/consent.js';
import * as fields from './lists/fields.js';
import * as purposes from './lists/purposes.js';
import * as waysIn from './lists/ways-in.js';
import * as outage from './lists/outage.js';
import { includesText as includes, type Phrases } from './lists/phrases.js';
import * as refusal from './lists/refusal.js';
import * as session from './lists/session.js';
import { vocabulary } from './lists/vocabulary.js';

export interface Words {
  /** Whether one of the texts holds a phrase. */
  in(...texts: (string | undefined)[]): boolean;
  /** Whether the text is a phrase and no more. */
  is(text: string): boolean;
  /** Whether the text begins with a phrase, leading signs aside. */
  starts(text: string): boolean;
}

const from = (list: Phrases): Words => ({
  in: (...texts) => texts.some((text) => !!text && list.test(text)),
  is: (text) => list.test(text),
  starts: (text) => list.test(text),
});
const signOut = vocabulary('log out, log off, sign out, sign off');

const lists = {
  cookies: consent.COOKIES,
  refuse: consent.REFUSE,
  pay: consent.PAY,
  keepChoice: consent.KEEP_CHOICE,
  all: consent.ALL,
  choose: consent.CHOOSE,
  close: consent.CLOSE,
  acknowledge: consent.ACKNOWLEDGE,
  accept: consent.ACCEPT,
  username: fields.USERNAME,
  password: fields.PASSWORD,
  newOrAgain: fields.NEW_OR_AGAIN,
  personal: fields.PERSONAL,
  extra: fields.EXTRA,
  captcha: fields.CAPTCHA,
  remember: fields.REMEMBER,
  terms: fields.TERMS,
  oneTimeCode: fields.ONE_TIME_CODE,
  code: fields.CODE,
  codeContext: fields.CODE_CONTEXT,
  otherCode: fields.OTHER_CODE,
  signIn: purposes.SIGN_IN,
  signUp: purposes.SIGN_UP,
  forgot: purposes.FORGOT,
  change: purposes.CHANGE,
  newsletter: purposes.NEWSLETTER,
  search: purposes.SEARCH,
  next: purposes.NEXT,
  aside: purposes.ASIDE,
  signInOrUp: purposes.SIGN_IN_OR_UP,
  returning: purposes.RETURNING,
  continue: purposes.CONTINUE,
  haveAccount: purposes.HAVE_ACCOUNT,
  loading: purposes.LOADING,
  social: waysIn.SOCIAL,
  passwordless: waysIn.PASSWORDLESS,
  singleSignOn: waysIn.SINGLE_SIGN_ON,
  with: waysIn.WITH,
  ownAccount: waysIn.OWN_ACCOUNT,
  use: waysIn.USE,
  account: waysIn.ACCOUNT,
  signOut: {
    ...from(session.SIGN_OUT),
    in: (...texts: (string | undefined)[]) => signOut.in(...texts) || from(session.SIGN_OUT).in(...texts),
  },
  accountArea: from(session.ACCOUNT_AREA),
  sentToUser: from(session.SENT_TO_USER),
  authenticator: from(session.AUTHENTICATOR),
  secondFactor: from(session.SECOND_FACTOR),
  failureHeadline: from(outage.FAILURE_HEADLINE),
  trouble: from(outage.TROUBLE),
  blocked: from(refusal.BLOCKED),
  programFault: from(outage.PROGRAM_FAULT),
  decline: vocabulary(
    'no, no thanks, no thank you, not now, skip, skip for now, later, maybe later, remind me later, ask me later, don t trust, do not trust, continue without, i ll do it later, not interested',
    'nein, nein danke, jetzt nicht, nicht jetzt, später, überspringen, non, non merci, plus tard, pas maintenant, ignorer, passer, no gracias, ahora no, más tarde, omitir',
    'não, agora não, mais tarde, pular, non ora, più tardi, salta, nee, niet nu, overslaan, nie, nie teraz, później, pomiń, нет, не сейчас, позже, пропустить, hayır, şimdi değil, daha sonra, atla',
    'いいえ, 後で, スキップ, 아니요, 나중에, 건너뛰기, 以后再说, 暂不, 跳过',
  ),
  cancel: vocabulary(
    'cancel, decline, deny, abbrechen, ablehnen, annuler, refuser, cancelar, rechazar, annulla, annuleren, anuluj, отмена, iptal, キャンセル, 취소, 取消',
  ),
  yes: vocabulary('yes, ja, oui, sí, sim, tak, да, evet, はい, 예, 是'),
  offer: vocabulary(
    'stay signed in, stay logged in, keep me signed in, keep you signed in, remember this, trust this, pass key*, fingerprint, face id, add a phone, phone number, mobile number, recovery e mail, turn on two*, turn on 2*, enable two*, set up two*, expires soon, expires in, will expire, notifications, get the app',
    'angemeldet bleiben, rester connecté, mantener la sesión',
  ),
  demand: vocabulary(
    'password has expired, password expired, password is expired, must be changed, must change your password, updated terms, updated our terms, new terms, accept the terms, access your account, access to your account, authorize, authorise',
    'already signed in, already logged in, another session, other session, enter your pin, memorable word, security question, verify your e mail, confirm your e mail, complete your profile',
  ),
  optional: vocabulary(
    'optional, not required, facultatif, opcional, facoltativo, optioneel, opcjonaln*, необязательн*, isteğe bağlı, 任意, 선택, 可选, 选填',
  ),
  notARobot: vocabulary(
    'not a robot, not a bot, you are human, you are a human, you re human, i am human, i m human, kein roboter, pas un robot, no soy un robot',
  ),
  failed: vocabulary(
    'fail*, error*, *fehl*, échec, échou*, erreur, fallo, falh*, mislukt, błąd, ошибк*, başarısız, 失败, 失敗, 실패',
  ),
  onScreenKeyboard: vocabulary(
    'on screen keyboard, virtual keyboard, keypad, clavier virtuel, teclado virtual, bildschirmtastatur',
  ),
  someLetters: vocabulary(
    'characters of your, characters from your, character of your, letters of your, letters from your, digits of your, digits from your',
  ),
  accountMenu: vocabulary('user menu, account menu, profile menu, avatar, my account, your account, profile'),
  goBack: vocabulary('go back, back to, return to, try again, retry, home page'),
};

export type Concept = keyof typeof lists;
export const words: Record<Concept, Words> = lists;

export function includesText(text: string, part: string): boolean {
  return includes(text, part);
}
