import { phrases } from './phrases.js';

/** The start of a control's label: "Sign out (ada)" is one, and "How to sign out" is not. */
export const SIGN_OUT = phrases(
  `^\\P{L}*(${[
    '(log|sign)[- ]?(me )?(out|off)|abmelden|ausloggen|(se |me )?déconne(xion|cter)',
    '(cerrar|terminar|encerrar|finalizar) (la |a )?ses(ión|são)|salir$|sair$|desconectar(se)?$|esci$|disconnetti(ti)?',
    'uitloggen|afmelden|log uit|wyloguj|выйти|выход$|çıkış( yap)?$|oturumu kapat',
    'ログアウト|サインアウト|로그아웃|退出(登录|登入)?$|登出|注销(登录)?$|logga ut|logg ut|log ud|kirjaudu ulos|odhlásit',
  ].join('|')})(?!\\p{L})`,
);

export const SIGN_OUT_ADDRESS = /(^|[/=._-])(log|sign)[-_]?(out|off)(\.\w+)?\/?($|[?&#])/i;

export const SIGN_IN = phrases(
  `^\\P{L}*(${[
    '(log|sign)[- ]?(in|on)|anmelden|einloggen|(se )?conne(xion|cter)|iniciar ses(ión|são)|acceder|ingresar|entrar',
    'accedi|inloggen|aanmelden|zaloguj( się)?|войти|вход|giriş( yap)?|oturum aç|ログイン|サインイン|로그인|登录|登入',
  ].join('|')})(\\P{L}*$| ?[/|] ?| (or|again|now|here|to)\\b)`,
);

/** What a site calls the parts of itself that belong to one user. */
export const ACCOUNT_AREA = phrases(
  'dashboard|overview|inbox|profile|\\b(my|your) \\w+|welcome|\\b(hello|hi|howdy)\\b|(signed|logged) in',
  'übersicht|\\b(mein|dein|ihr)e? \\w+|willkommen|\\bhallo\\b|angemeldet als|profil',
  'tableau de bord|\\b(mon|mes|votre|vos) \\w+|bienvenu|bonjour|\\b(mis?|tus?) \\w+|bienvenid|\\bhola\\b|\\bpanel\\b',
  '\\b(minhas?|meus?) \\w+|bem-vind|\\bolá|painel|\\b(mio|miei|tuo|tuoi) \\w+|benvenut|\\bciao\\b|\\bmijn \\w+|welkom|overzicht',
  'moje |twoje |witaj|личный кабинет|мо[ий] |добро пожаловать|профиль|hesabım|hoş ?geldin',
  'マイページ|ようこそ|ダッシュボード|마이페이지|환영|대시보드|我的|欢迎|歡迎|控制台|个人中心',
);

/** A second factor that the site has sent to the user, and sends again on every attempt. */
export const SENT_TO_USER = phrases(
  '\\bsms\\b|text message|\\btexted\\b|(sent|e-?mailed)\\b.{0,50}\\b(code|link|notification|request|prompt)|\\b(code|link|notification)\\b.{0,40}\\b(sent|e-?mailed)|check your (e-?mail|inbox|phone|device)|push notification|approve (the|this|your) (sign|log|request)',
  '(code|link).{0,60}(gesendet|geschickt|envoyé|gestuurd|verzonden)|(envoyé|enviado|enviamos|inviato).{0,40}(code|código|codice)|(código|codice).{0,40}(enviad|enviamos|inviat)',
  'wysłaliśmy|kod.{0,40}(wysłan|gönder)|отправ.{0,40}код|код.{0,40}отправ|смс',
  'コード.{0,20}送信|送信.{0,20}コード|(코드|인증 ?번호).{0,20}(전송|발송|보냈)|(전송|발송)된|验证码.{0,10}发送|发送.{0,20}验证码|短信|簡訊',
);

export const AUTHENTICATOR = phrases(
  "authenticator|authentication app|\\btotp\\b|authentifizierungs-?app|application d'authentification|(aplicación|aplicativo|app) (de|di) autentica|autenticador",
  'authenticatie-?app|aplikacji uwierzytelniającej|аутентификатор|doğrulayıcı|認証アプリ|인증 앱|验证器|驗證器',
);

/** Asks for a second factor that is not typed. */
export const SECOND_FACTOR = phrases(
  'two[- ](factor|step)|2[- ]step|\\b2fa\\b|multi-?factor|security key|verify (your identity|it.s you)',
  'zwei-faktor|deux (facteurs|étapes)|dos (factores|pasos)|(dois fatores|duas etapas)|due fattori|tweestaps|dwuetapow|двухфактор|iki (adımlı|faktörlü)|[2二]段階|2단계|两步验证|双重验证',
);
