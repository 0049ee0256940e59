import { expect, test } from '@playwright/test';
import fc from 'fast-check';
import { meaningOf, readMessage } from '../../pages/language/meaning.js';
import { SAMPLES } from './samples.js';

const KINDS = {
  'wrong-credentials': [
    'Incorrect password. Try again in 5 seconds.',
    'Wrong password, or the service is unavailable.',
    'Invalid credentials. The maximum number of attempts is 3.',
    'LDAP error 49: invalid credentials',
    'Incorrect password. Please also solve the CAPTCHA.',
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
    'One attempt is left before your account is locked.',
    'Login error: ask your system administrator.',
    'Login failed. Try again in 5 seconds.',
    'connection to server failed: FATAL: password authentication failed for user ada',
    'Login failed.',
    'Too many attempts and your account will be locked.',
    'Sorry, we could not sign you in.',
    'Anmeldung fehlgeschlagen',
    'GİRİŞ BAŞARISIZ',
  ],
  locked: [
    'Your account is disabled or locked.',
    'Your account is locked and will be unlocked in an hour.',
    'This account will remain locked to prevent misuse.',
    'Account blocked, call us or try again later.',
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
    'You entered a wrong password too many times.',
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
    'Account login is temporarily disabled for maintenance.',
    'Down for maintenance. Try again in 10 minutes.',
    'We’ll be back shortly',
    'Login is temporarily disabled',
    'Wartungsarbeiten',
    'ただいまメンテナンス中です',
    'Ведутся технические работы',
  ],
  'waiting-room': ['You are now in line.', 'Sie sind in der Warteschlange.'],
  'site-fault': [
    'Something went wrong. Try again later.',
    'Sorry, there is a fault on our side.',
    'Ein Fehler ist aufgetreten. Versuchen Sie es in 2 Minuten erneut.',
  ],
  mishap: [
    'Something went wrong with your login.',
    'Login failed. Please try again later.',
    'Sorry, we couldn’t sign you in. Please try again later.',
    'An unknown error occurred while signing in to your account',
    'Something went wrong with that password. Try again later.',
    'Une erreur est survenue',
  ],
  apology: ['Sorry, that didn’t work. Please try again.', 'Oops! Try again in 5 seconds.'],
  code: [
    'Enter the 6-digit code from your app.',
    'That code has expired.',
    'We sent a code to confirm your e-mail address.',
  ],
  'action-needed': [
    'You must accept the new terms.',
    'LDAP password expired',
    'An error occurred: your password has expired. Try again later.',
  ],
  'human-check': ['Invalid captcha, login refused', 'Security check failed. Please try again.', 'Verification failed'],
  nothing: [
    'Your account has been unlocked.',
    'Your account may be locked.',
    'Your session has expired, try again.',
    'The page has expired.',
    'Maintenance requests',
    'We will be performing maintenance on Sunday.',
    'Database errors: 0',
    'Enter your promo code',
    'This form is protected by reCAPTCHA, whose terms apply.',
    'Two-factor authentication is disabled for this account.',
    '',
    'Forgot your password?',
    'Account locked? Call us.',
    'Signed in successfully',
    '0 errors today',
  ],
};

test('a message has the kind that is safe for the account', () => {
  for (const [kind, lines] of Object.entries(KINDS)) {
    expect
      .soft(lines.map((line) => [line, readMessage(line)?.kind ?? 'nothing']))
      .toEqual(lines.map((line) => [line, kind]));
  }
});

test('a wait is read only where the site asks for one', () => {
  const waits = {
    'Incorrect password. Try again in 5 seconds.': 5000,
    'Too many attempts. Wait 1 hour 30 min.': 5_400_000,
    'Your account is locked for 15 minutes.': 900_000,
    'Prea multe încercări. Reveniți peste 20 de secunde.': 20_000,
    '3 wrong passwords. Too many attempts.': undefined,
    'Enter the code. It is good for 10 minutes.': undefined,
  };
  expect(Object.keys(waits).map((text) => readMessage(text)?.waitMs)).toEqual(Object.values(waits));
});

test('whatever else a message says, a wrong password in it is never an outage or a wait', () => {
  const rows = Object.values(SAMPLES).map((each) => each.flatMap((row) => row.split(' | ')));
  const wrong = fc.constantFrom(...rows.map((row) => row[4]));
  const others = fc.array(
    fc.constantFrom(...rows.flatMap((row) => row.slice(6)), ...KINDS.maintenance, ...KINDS['site-fault']),
    { maxLength: 3 },
  );
  fc.assert(
    fc.property(others, wrong, others, (before, refusal, after) => {
      expect(meaningOf([...before, refusal, ...after].join('\n'))).toBe('wrong-credentials');
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a long text that repeats the start of a phrase is read to its end', () => {
  for (const filler of ['a', 'not ', 'account your ', '9', 'الم', 'パスワード', ', ']) {
    expect(meaningOf(`${filler.repeat(20_000 / filler.length)}\nInvalid password`)).toBe('wrong-credentials');
  }
});
