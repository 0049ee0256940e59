import { expect, test } from '@playwright/test';
import { includesText, words } from '../../pages/language/words.js';

/** A concept, the way it is asked, texts that fit, and texts that do not. */
const CASES = [
  [
    'signIn',
    'in',
    ['signIn', '/sign-in', 'btn_LOGIN2', 'SE CONNECTER', 'ＬＯＧＩＮ', '请先登录'],
    ['design inside', 'blog index'],
  ],
  ['signIn', 'is', ['→ Log in', 'GİRİŞ', '登 录'], ['Log in with Google', 'How to log in']],
  [
    'signOut',
    'starts',
    ['⏻ Sign out (ada)', 'Salir (ada)', 'ログアウト', '退出'],
    ['How to sign out', 'Newsletter abmelden', 'Blog outline', 'Log outage', 'Salir de dudas', 'ログアウトしました'],
  ],
  [
    'decline',
    'starts',
    ['No', 'No, ask me next time', 'Don’t trust', 'Continue without a passkey', 'I’ll do it later', 'Skip for now ›'],
    ['Cancel', 'Decline', 'Deny', 'No account? Register', 'Skip to content', 'Notifications', 'Nie pamiętam hasła'],
  ],
  ['later', 'starts', ['Remind me later', 'Skip', 'Maybe later'], ['No', 'Not interested', 'Later posts']],
  [
    'offer',
    'in',
    ['Do you trust this browser?', 'Your password expires in 3 days.', 'Ihr Passwort läuft in 3 Tagen ab.'],
    ['Your password has expired.', 'Your orders'],
  ],
  [
    'demand',
    'in',
    [
      'We have updated our Terms of Service.',
      'Calendar Sync would like to access your account',
      'You are already signed in on another device.',
      'Enter your PIN',
      'Thanks!\nPlease confirm your e-mail address.',
      'Forgot it? No matter. You must choose a new password.',
    ],
    [
      'Your password will expire soon, and you will need to change it.',
      'By continuing you agree to our terms.',
      'Your e-mail address was verified successfully.',
      'You are already signed in.',
      'Change password',
    ],
  ],
  [
    'sentToUser',
    'in',
    ['We e-mailed you a link.', 'Wir haben einen Code geschickt.'],
    ['Enter the code from your app.'],
  ],
  ['someLetters', 'in', ['Enter the 2nd and 5th characters of your password'], ['Use at least 8 characters']],
  ['failureHeadline', 'is', ['503', 'Error 502', 'Wartung', 'Chyba!'], ['Error reports', 'Maintenance requests']],
  ['loading', 'starts', ['Veuillez patienter…', '読み込み中…', '正在加载中', 'Signing you in'], ['Stop loading']],
  ['decoy', 'in', ['Leave this field empty'], ['Type the characters in the picture']],
  ['captcha', 'in', ['Type the characters in the picture', 'g-recaptcha'], ['Leave this field empty']],
];

test('a concept is found however it is written, and only there', () => {
  for (const [concept, how, fitting, others] of CASES) {
    const found = [...fitting, ...others].filter((text) => words[concept][how](text));
    expect.soft(found, `${concept}.${how}`).toEqual(fitting);
  }
});

test('no language takes the usual names of markup for its own words', () => {
  const names = `container cont content wrapper row col-md-6 nav navbar menu item btn primary secondary form-control
    input field label icon fa-solid header footer main sidebar modal dialog card panel-body list grid flex block hidden
    active disabled small large text-muted pull-right inner outer box top bottom left center logo brand title mt-2 px-4
    sm lg xl ng-valid is-invalid js data app root page layout section post tag date time meta media slider hero banner`;
  const concepts = [
    'username',
    'password',
    'signIn',
    'signOut',
    'signUp',
    'forgot',
    'next',
    'aside',
    'search',
    'account',
  ];
  const misfires = concepts.flatMap((concept) =>
    names.split(/\s+/).flatMap((name) => (words[concept].in(name) ? `${concept}: ${name}` : [])),
  );
  expect(misfires).toEqual([]);
});

test('a text is found in another whatever its case, accents, apostrophes and spacing', () => {
  expect(includesText('Vous  êtes\nconnecté, c’est fait', "ETES connecte, c'est")).toBe(true);
  expect(includesText('Signed out', 'signed in')).toBe(false);
});
