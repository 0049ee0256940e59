import { vocabulary } from './vocabulary.js';

// What a field asks for.

export const USERNAME = vocabulary(
  '*user*, usr*, uname, uid, *mail*, *login*, log, logon, account, identifier, identity, id, member*, nick*, handle, customer number',
  'benutzer*, nutzer*, kennung, kundennummer, identifiant, utilisateur, courriel, pseudo, usuario, correo, utilizador, cpf',
  'utente, gebruiker*, użytkownik*, логин, пользовател*, почт*, kullanıcı*, e posta*',
  'ユーザ, メール, アカウント, 아이디, 이메일, 사용자, 用户, 用戶, 账号, 帐号, 帳號, 账户, 邮箱, 郵件, 邮件',
);

export const PASSWORD = vocabulary(
  '*password*, pass, passw*, pwd, pw, passphrase, kennwort, mot de passe, contraseña, clave, senha, palavra passe',
  'wachtwoord, hasło, hasłem, hasła, парол*, şifre*, parola*, パスワード, 비밀번호, 密码, 密碼',
);

/** The second box of a pair, or a password that does not exist yet. */
export const NEW_OR_AGAIN = vocabulary(
  'new, newpass*, *confirm*, repeat*, retype, re type, re enter, again, verify, choose, create, desired, at least, minimum',
  'neue*, *wiederhol*, *bestätig*, nouveau, nueva, nuevo, repetir, repite, nova, nuova, conferma, ripeti, nieuw*, herhaal, bevestig*',
  'nowe, powtórz, potwierdź, новый, повтор*, подтвер*, yeni, tekrar*, 新しい, 確認, 새 비밀, 확인, 新密, 确认',
);

/** Asked of a new member, never at a login. */
export const PERSONAL = vocabulary(
  'first name, last name, full name, real name, given name, family name, surname, fname, lname, *birth*, dob, gender, street, city, zip*, postal*, postcode',
  'vorname, nachname, geburts*, straße, plz, prénom, naissance, ville, apellido*, nombre completo, nacimiento, sobrenome, nome completo, nascimento',
  'cognome, nascita, voornaam, achternaam, geboorte*, imię, nazwisko, urodzenia, фамилия, рождения, soyad*, doğum',
  '氏名, お名前, 生年月日, 이름, 생년월일, 姓名, 生日',
);

/** Fields of a login form that are not the username. */
export const EXTRA = vocabulary(
  'domain*, realm, tenant, company, organi*, workspace, server*, host*, port, database, language, openid, code, token',
  'firma, mandant, sprache, société, empresa, dominio, azienda, bedrijf, domena, домен, сервер, şirket, 会社, 회사, 公司, 企业',
);

export const CAPTCHA = vocabulary(
  '*captcha*, honeypot, leave blank, leave empty, leave this, капча, картинк*, 画像, 보안문자, 图形, 图片',
);

export const REMEMBER = vocabulary(
  '*remember*, stay, keep me, persist*, auto login, bleiben, merken, souvenir, rester, recordar*, recuérdame, mantener, lembr*, manter',
  'ricorda*, resta, onthoud*, blijven, zapamiętaj, запомнить, hatırla, 保持, 記憶, 유지, 记住, 記住, 自动登录',
);

export const TERMS = vocabulary(
  'terms, agree*, accept*, tos, agb, akzeptiere, conditions, accepte, acepto, términos, aceito, termos, accetto, termini',
  'voorwaarden, akkoord, regulamin*, akceptuję, соглас*, kabul, 規約, 同意, 약관, 동의',
);

export const ONE_TIME_CODE = vocabulary(
  '*otp*, 2fa, mfa, tfa, two factor, 2 factor, two step, 2 step, second factor, one time, authenticator, verification code, authentication code, auth code, login code, sms code, passcode, digit code, digits',
  'bestätigungscode, einmal*, zwei faktor*, verifizierungscode, authentifizierung*, stellige*',
  'code de vérification, usage unique, deux facteurs, deux étapes, chiffres, authentification',
  'código de verifica*, dos pasos, dos factores, dígitos, autentica*, dois fatores, duas etapas',
  'codice di verifica, due fattori, cifre, verificatiecode, tweestaps*, cijferige, kod weryfikacyjny, jednorazow*, dwuetapow*, uwierzytelni*',
  'код подтверждения, одноразов*, двухфактор*, аутентифика*, doğrulama kod*, iki adımlı, iki faktörlü',
  '確認コード, 認証コード, ワンタイム, 段階認証, 인증 코드, 인증 번호, 2단계, 验证码, 驗證碼, 动态码, 两步验证',
);

export const CODE = vocabulary('code, token, pin, código, codice, kod*, код, コード, 코드, 代码');

/** Text that explains a box called only "code". */
export const CODE_CONTEXT = vocabulary(
  'verif*, sent, texted, sms, your app, gesendet, geschickt, envoyé, enviado, enviamos, inviato, gestuurd, verzonden',
  'wysła*, отправ*, gönder*, 送信, 전송, 보낸, 发送, enter the code, enter your code, enter code',
);

export const OTHER_CODE = vocabulary(
  'promo*, coupon*, voucher, discount, gift, referral, invit*, zip*, postal*, post code, country, area code, cvv, cvc, recovery, backup, gutschein*, rabatt*, промокод',
);
