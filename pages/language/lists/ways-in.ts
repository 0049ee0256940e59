import { vocabulary } from './vocabulary.js';

/** Accounts elsewhere, whose sign-in pages must never get this site's password. */
export const SOCIAL = vocabulary(
  'google, facebook, fb, apple, microsoft, git hub, git lab, bitbucket, twitter, with x, linked in, amazon, yahoo, discord, slack',
  'steam, twitch, pay pal, instagram, telegram, with line, lineで, kakao, naver, we chat, weibo, qq, vk*, yandex, social',
  'вконтакте, яндекс, 카카오, 네이버, 微信, 微博, 支付宝',
);

/** Ways in that need a device or a mailbox. */
export const PASSWORDLESS = vocabulary(
  'pass key*, webauthn, security key, fido*, biometri*, face id, touch id, qr*, magic*, link, code, sms, otp, passwordless, without password, without a password',
  'sicherheitsschlüssel, ohne passwort, clé d accès, lien, sans mot de passe, llave de acceso, clave de acceso, enlace, código, chave de acesso',
  'codice, toegangssleutel, klucz*, ключ*, ссылк*, коду, geçiş anahtarı, パスキー, 패스키, 通行密钥, 扫码, 验证码, 短信',
);

export const SINGLE_SIGN_ON = vocabulary(
  'sso, single sign on, saml, oidc, open id, oauth*, identity provider, company account, work account, corporate, institution*',
  'シングルサインオン, 单点登录',
);

/** As in "sign in with …". */
export const WITH = vocabulary(
  'with, using, via, through, mit, über, avec, con, com, met, przez, через, с помощью, ile, でログイン, 로 로그인, 使用',
);

export const OWN_ACCOUNT = vocabulary(
  'e mail, user name, credentials, local, ldap, benutzername*, identifiant*, correo, usuario, gebruikersnaam, почт*, e posta, メール, 이메일, 邮箱, 账号',
);

export const USE = vocabulary(
  'use, enter, instead, continue, verwenden, stattdessen, weiter, utiliser, continuer, usar, continuar, usa, continua, gebruik*, doorgaan',
  'użyj, kontynuuj, использовать, продолжить, kullan, devam, 使用, 사용, 계속',
);

export const ACCOUNT = vocabulary(
  'account, my account, your account, account menu, user menu, member area, members, customer area, client area',
  'konto, mein konto, compte, mon compte, espace client, cuenta, mi cuenta, conta, minha conta, il mio account, mijn account, moje konto',
  'личный кабинет, hesabım, マイページ, アカウント, 내 계정, 마이페이지, 我的账户, 我的帳戶',
);
