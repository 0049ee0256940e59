import { near, phrases } from './phrases.js';

export const PASSWORD = phrases(
  'pass(word|code|phrase)|passwort|kennwort|mot de passe|contraseña|\\bclave|senha|palavra-passe|wachtwoord',
  'hasł|парол|şifre|parola|パスワード|비밀번호|암호|密码|密碼',
  'lösenord|adgangskode|passord|salasana|\\bhesl[oae]|jelsz|lozink|κωδικ|kata sandi|mật khẩu|كلمة (المرور|السر)|סיסמ|รหัสผ่าน',
);

const DETAILS = phrases(
  PASSWORD.source,
  'credential|user ?(name|id)?\\b|e-?mail|log-?in|sign-?in|account|details|combination|\\bpin\\b',
  'benutzer|anmelde(daten|informationen)|zugangsdaten|konto',
  'identifiant|utilisateur|compte',
  'usuari[oa]|credencia|correo|cuenta|\\bconta\\b|datos|dados',
  'utente|credenziali|\\bdati\\b',
  'gebruiker|gegevens',
  'użytkownik|\\bdane\\b',
  'логин|пользовател|данные',
  'kullanıcı|e-posta|bilgi',
  'ユーザー|メールアドレス|認証情報|아이디|사용자|이메일|정보|用户|用戶|账号|帐号|帳號|账户|凭据',
);

const WRONG = phrases(
  "incorrect|invalid|(?<!went |gone |something is |something's )wrong|(not|n't) (be )?(valid|correct|right|match|recogni[sz]e|found|find|exist|registered|accepted)|mismatch|unknown(?! error)|unrecogni[sz]ed|\\bbad\\b|no (such|active)",
  'falsch|ungültig|nicht (korrekt|richtig|gefunden|überein|bekannt)|unbekannt(?!er fehler)|fehlerhaft|stimm(t|en) nicht',
  'erroné|non valide|mauvais|(?<!erreur )inconnu|ne correspond|introuvable',
  'no (es |son )?(válid|correct)|no coincid|erróne|no existe|no encontrad',
  'incorret|errad[oa]|não (confere|coincide|corresponde|encontrad|existe)',
  'errat[oaie]|non (è |sono )?(valid|corrett)|sbagliat|non trovat',
  'onjuist|ongeldig|verkeerd|niet (juist|correct|geldig|gevonden)|klop(t|pen) niet|foutie',
  'nieprawidłow|niepoprawn|błędn|nie istnieje',
  'неверн|неправильн|некорректн|не найден|не совпада|невірн',
  'hatalı|yanlış|geçersiz|bulunamadı',
  '正しくありません|間違|違います|誤り|無効|一致しません|올바르지|잘못|일치하지|틀렸|틀립|(?<!未知|系统|服务器)错误|錯誤|不正确|不正確|有误|无效|不存在|不匹配',
  'felaktig|\\bfel\\b|forkert|\\bfeil\\b|ugyldig|ogiltig|väär|virheelli|nesprávn|neplatn|hibás|greșit|λάθος|\\bsalah\\b|không (đúng|chính xác)|غير صحيح|שגוי|ไม่ถูกต้อง',
);

/** Says in so many words that the details are wrong. */
export const WRONG_DETAILS = phrases(
  near(DETAILS, WRONG, 60),
  'enter (the|a) correct (user|e-?mail|password)|invalid grant|access denied for user|no (account|user) (with|for|found)',
  'check your (user ?name|e-?mail|password|credentials|details)',
  '(korrekten|richtigen|gültigen) benutzernamen',
);

/** Says only that signing in failed, which sites mostly mean as "wrong details". */
export const LOGIN_FAILED = phrases(
  "(log[- ]?in|log[- ]?on|sign[- ]?in|authentication)( attempt)? (has |was )?(failed|unsuccessful|denied)|failed to (log|sign) ?in|(unable to|cannot|can't|could not|couldn't) (log|sign)( you)? ?in|unauthori[sz]ed",
  '(anmeldung|login|authentifizierung).{0,40}(fehlgeschlagen|nicht erfolgreich)',
  "échec de (la connexion|connexion|l'authentification)|(connexion|authentification) (a )?échoué",
  '(inicio de sesión|autenticación) fallid|(error|fallo) (al iniciar|de inicio de) sesión|no se pudo iniciar sesión',
  'falha (no login|na autenticação|ao entrar)|login falhou',
  '(accesso|login|autenticazione) (non riuscit|fallit)',
  '(inloggen|aanmelden|aanmelding) (is )?mislukt',
  'logowanie (nie powiodło|nieudane)|błąd logowania',
  'не удалось войти|ошибка (входа|авторизации|аутентификации)',
  'giriş başarısız|oturum açılamadı',
  '(ログイン|認証)に失敗|ログインできません|로그인(에)? 실패|登录失败|登入失敗|认证失败',
);

const ACCOUNT = phrases(
  'account|\\buser\\b|konto|benutzer|zugang|compte|cuenta|usuario|\\bconta\\b|utente|utenza|gebruiker',
  'аккаунт|уч[её]тная запись|пользователь|hesa[bp]|アカウント|계정|账号|帐号|账户|帐户|帳號|帳戶',
);

const SHUT = phrases(
  '\\b(locked|blocked|disabled|suspended|deactivated|banned|frozen)\\b',
  'gesperrt|deaktiviert|verrouillé|bloqué|désactivé|suspendu|bloquead|suspendid|desactivad|desativad|suspens[ao]',
  'bloccat|disabilitat|sospes|geblokkeerd|vergrendeld|zablokowan|заблокирован|kilitlen|kilitli|askıya|bloke',
  'ロック|凍結|停止されて|잠겼|잠금|잠김|정지되|锁定|鎖定|冻结|禁用|停用',
);

export const LOCKED = phrases(near(ACCOUNT, SHUT), "(you are|you're|you have been|you've been) locked out");

/** Makes a mention of locking a warning, a question or one possibility of several, and not a fact. */
export const ONLY_POSSIBLY = phrases(
  `\\b(will|would|may|might|could|can)( \\w+){0,2} (be|get|been)( \\w+)? ${SHUT.source}|\\b(if|before|or|avoid|prevent)\\b[^.!]{0,40}${SHUT.source}|${SHUT.source}[^.!]{0,12}\\?|\\bnot (locked|blocked)`,
  '(wird|werden|bevor|oder|falls)[^.!]{0,60}gesperrt|(sera|será|verrà|sarà|wordt|zostanie|будет)[^.!]{0,40}' +
    SHUT.source,
  'kilitlenecek|kilitlenir|ロックされます|잠깁니다|잠금 처리됩니다|(将|將|会|會).{0,8}(锁定|鎖定|冻结)',
);

const TIME =
  '\\d+ ?(second|minute|hour|sec\\b|min\\b|sekund|minut|stunde|seconde|heure|segundo|hora|or[ae]\\b|uur|godzin)';

export const THROTTLED = phrases(
  `too many (\\w+ ){0,3}(attempts|requests|tries|logins|failures)|rate[- ]?limit|throttled|slow down|(again|retry|wait) (in |after |for )?(about )?${TIME}`,
  `zu viele (\\w+ ){0,2}\\w*(versuche|anfragen)|in ${TIME}n? (erneut|wieder|noch)`,
  `trop de (tentatives|requêtes)|réessaye[rz] dans ${TIME}`,
  `demasiad[oa]s (intentos|solicitudes|tentativas)|muitas tentativas|(de nuevo en|novamente em) ${TIME}`,
  `troppi tentativi|troppe richieste|riprova tra ${TIME}`,
  `te veel (\\w+ )?\\w*(pogingen|verzoeken)|over ${TIME}en opnieuw`,
  `(zbyt|za) (wiele|dużo) (\\S+ )?prób|ponownie za ${TIME}`,
  'слишком много (\\S+ )?(попыток|запросов)|(повторите|попробуйте).{0,20}через \\d',
  'çok fazla.{0,30}(deneme|istek)|\\d+ (dakika|saniye) sonra',
  '回数が(多すぎ|上限)|\\d+ ?(分|秒)後に|시도.{0,12}(너무 많|초과)|너무 많은|\\d+ ?(분|초) 후|次数过多|次數過多|过于频繁|過於頻繁|\\d+ ?(分钟|分鐘|秒)[后後]',
);

/** Names a human check, as a server does when it refuses the token. */
export const HUMAN_CHECK = phrases(
  "captcha|turnstile|(are|you're) (a )?human|not a (ro)?bot|(human|bot|security|robot|browser) (check|verification|challenge|test)|challenge (failed|expired|required|token)|^verification (has )?(failed|expired)|timeout-or-duplicate|(invalid|missing)-input-response",
  'kein roboter|ein mensch|sicherheits(über)?prüfung|pas un robot|êtes (un )?humain|vérification de sécurité',
  'no (eres|es) un robot|(eres|es|é) humano|não é um robô|verificaci[oó]n de seguridad|verificação de segurança',
  'non sei un robot|verifica di sicurezza|geen robot|beveiligingscontrole|nie jesteś robotem',
  'капч|не робот|robot olmadığ|güvenlik doğrulama|ロボットでは|로봇이 아|보안 ?문자|人机验证|人機驗證',
);

export const BLOCKED = phrases(
  'you have been blocked|(ip|address|request|access) (\\w+ ){0,2}(blocked|banned)|has banned|error( code)?:? ?(100[5-9]|101[02]|1020|1106)\\b',
  'wurden blockiert|avez été bloqué|has sido bloqueado|você foi bloqueado',
);
