import { expect, test } from '@playwright/test';
import { freshCode, waitForFreshCode } from '../../pages/account.js';
import { carries } from '../../pages/answer/carries.js';
import { meaningOf } from '../../pages/answer/meaning.js';
import { readReply } from '../../pages/answer/reply.js';
import { urlMatches } from '../../pages/answer/success-settings.js';
import { SIGN_OUT } from '../../pages/answer/words/session.js';

const MEANINGS = {
  'wrong-credentials': [
    'Invalid username or password',
    'Sorry, that password isn’t right. Please try again.',
    'These credentials do not match our records.',
    'Wrong password. Your account will be locked after 2 more attempts.',
    'Incorrect password. Too many failed attempts will lock your account.',
    'The password is wrong, or the account is locked.',
    'Invalid credentials. You have 3 attempts left before your account is locked.',
    'Benutzername oder Kennwort ist falsch.',
    'Identifiant ou mot de passe incorrect.',
    'Usuario o contraseña incorrectos.',
    'E-mail ou senha inválidos.',
    'Nome utente o password errati.',
    'Onjuiste gebruikersnaam of wachtwoord.',
    'Nieprawidłowy login lub hasło.',
    'Неверный логин или пароль.',
    'Kullanıcı adı veya şifre hatalı.',
    'ユーザー名またはパスワードが正しくありません。',
    '아이디 또는 비밀번호가 일치하지 않습니다.',
    '用户名或密码错误',
    'Fel användarnamn eller lösenord.',
  ],
  'login-failed': [
    'connection to server failed: FATAL: password authentication failed for user ada',
    'Login failed.',
    'Sorry, we could not sign you in.',
    'Anmeldung fehlgeschlagen',
    'GİRİŞ BAŞARISIZ',
  ],
  'account-locked': [
    'Your account is locked. Try again in 30 minutes.',
    'Too many failed attempts. This account has been temporarily locked.',
    'Ihr Konto wurde gesperrt.',
    'Votre compte est verrouillé.',
    'Tu cuenta ha sido bloqueada.',
    'Учётная запись заблокирована',
    'アカウントがロックされています',
    '계정이 잠겼습니다',
    '账号已被锁定',
  ],
  throttled: [
    'Too many login attempts.',
    'Please try again in 10 minutes',
    'Zu viele Anmeldeversuche',
    'Trop de tentatives',
    '尝试次数过多',
  ],
  'backend-error': [
    'Error establishing a database connection',
    'Login failed: LDAP server unavailable',
    'Invalid login: database is locked',
    'Invalid CSRF token',
    '登录失败：服务器错误',
  ],
  maintenance: [
    'We’ll be back shortly',
    'Login is temporarily disabled',
    'Wartungsarbeiten',
    'ただいまメンテナンス中です',
    'Ведутся технические работы',
  ],
  'site-error': [
    'Something went wrong with your login.',
    'Login failed. Please try again later.',
    'Sorry, we couldn’t sign you in. Please try again later.',
    'An unknown error occurred while signing in to your account',
    'Une erreur est survenue',
  ],
  'token-refused': [
    'Invalid captcha, login refused',
    'Security check failed. Please try again.',
    'Verification failed',
  ],
  nothing: ['Forgot your password?', 'Account locked? Call us.', 'Signed in successfully', '0 errors today'],
};

for (const [reason, lines] of Object.entries(MEANINGS)) {
  test(`messages that mean ${reason}`, () => {
    expect(lines.map((line) => [line, meaningOf([line])?.reason ?? 'nothing'])).toEqual(
      lines.map((line) => [line, reason]),
    );
  });
}

test('a sign-out control is known by the start of its label', () => {
  const yes = [
    'Log out',
    '⏻ Sign out (ada)',
    'Abmelden',
    'Se déconnecter',
    'Cerrar sesión',
    'Sair',
    'Esci',
    'Uitloggen',
    'Wyloguj się',
    'Выйти',
    'Çıkış Yap',
    'ログアウト',
    '로그아웃',
    '退出登录',
  ];
  const no = ['How to sign out', 'Newsletter abmelden', 'Blog outline', 'Log outage', 'Salir de dudas'];
  expect([...yes, ...no].filter((label) => SIGN_OUT.test(label))).toEqual(yes);
});

test('a reply is read for its remarks and its yes or no', () => {
  expect(readReply('{"error":{"code":"INVALID_PASSWORD"}}').remarks).toEqual(['INVALID PASSWORD']);
  expect(readReply('{"result":false,"error":null}')).toEqual({ remarks: [], granted: false });
  expect(readReply('{"token":"t","user":{"bio":"my account is locked"}}')).toEqual({ remarks: [], granted: true });
  expect(readReply('<script>"Server error"</script><b>Bad login</b>').remarks).toEqual(['Bad login']);
});

test('a request carries a password only as a whole field', () => {
  const sent = (body: string, url = 'http://localhost/admin/') => carries({ url, body }, 'admin');
  expect([
    sent('p=admin'),
    sent('{"p":"admin"}'),
    sent('p=YWRtaW4%3D'),
    sent('', 'http://localhost/?p=admin'),
  ]).not.toContain(false);
  expect([sent(''), sent('next=/admin/'), sent('{"role":"administrator"}')]).not.toContain(true);
});

test('LOGIN_SUCCESS_URL is a part of the address, without the query unless it names one', () => {
  expect(urlMatches('https://a.test/u/7/home', '/u/*/home')).toBe(true);
  expect(urlMatches('https://a.test/#/home', '#/home')).toBe(true);
  expect(urlMatches('https://a.test/?view=mail', 'view=mail')).toBe(true);
  expect(urlMatches('https://a.test/login?next=/home', '/home')).toBe(false);
});

test('a code about to expire is waited out', () => {
  expect([0, 25_000, 25_001, 29_999].map((now) => waitForFreshCode(now, 30_000))).toEqual([0, 0, 4999, 1]);
});

test('codes match the vectors of RFC 6238', async () => {
  const { now } = Date;
  Date.now = () => 1_111_111_111_000;
  try {
    const seed = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';
    expect(await freshCode(seed)).toBe('050471');
    expect(await freshCode(`otpauth://totp/a?secret=${seed}&digits=8`)).toBe('14050471');
  } finally {
    Date.now = now;
  }
});
