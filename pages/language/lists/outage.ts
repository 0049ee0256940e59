import { phrases } from './phrases.js';

/** Leaks from a program and never stands in a template, so it counts even in a comment or in hidden text. */
export const PROGRAM_FAULT = phrases(
  'too many (connections|clients)|no such table|no space left|out of memory|read-?only (database|file ?system)|deadlock|pool (is )?exhausted',
  '\\bE(CONNREFUSED|CONNRESET|TIMEDOUT|NOTFOUND|HOSTUNREACH|NOSPC)\\b|sqlstate|\\bORA-\\d{5}|traceback \\(most|stack ?trace|fatal error|(uncaught|unhandled) \\w*(error|exception)|(operational|type|reference|runtime)error|(sql|pdo|nullpointer|socket|timeout|io)exception',
  'connection refused|could not connect to (the )?(server|database)',
);

/** Says that something behind the site has failed. Mostly English, on sites of any language. */
export const BACKEND_ERROR = phrases(
  PROGRAM_FAULT.source,
  'internal (server )?error|server error|bad gateway|gateway time-?out|service unavailable|no healthy upstream|upstream (connect|error|time)',
  '\\b(http|error|status|code)[ :(]{1,3}5\\d\\d\\b|(application|system|backend|database|db|sql|ldap|redis|storage) (error|failure)',
  "connection (was |is )?(refused|reset|timed out|time-?out|error|lost)|connection to .{1,40} (failed|lost|refused)(?!.*authentication failed)|(unable to|failed to|cannot|can't|could not|couldn't) (connect to|contact|reach)|error (establishing|connecting)",
  '\\b(database|db|ldap|directory|backend|upstream|redis|provider|server)\\b.{0,24}(unavailable|unreachable|not (available|responding|reachable)|is down|is locked|offline|timed out|time-?out|gone away|connection fail)',
  'failed to fetch|network ?error|request timed out|csrf|temporarily unavailable',
  'serverfehler|interner fehler|datenbank(fehler|verbindung)|verbindung.{0,40}(fehlgeschlagen|verweigert|abgelehnt)',
  'erreur (interne|(du )?serveur)|base de données|error (interno|del servidor)|base de datos|erro (interno|(no|do) servidor)|(banco|base) de dados',
  'errore (interno|del server)|serverfout|interne fout|databasefout|błąd (serwera|wewnętrzny)|baz[yą] danych',
  'ошибка сервера|внутренняя ошибка|баз[ыеой]+ данных|sunucu hatası|veritabanı',
  'サーバー?エラー|システムエラー|データベース|서버 오류|시스템 오류|데이터베이스|服务器(内部)?错误|伺服器錯誤|系统错误|数据库',
);

/** The site says that it is out of service now. */
export const OUT_OF_SERVICE = phrases(
  '(down|closed|offline|unavailable) for (\\w+ )?maintenance|(under|undergoing|performing|doing) (\\w+ ){0,2}maintenance|maintenance (mode|in progress)|(be|are) (right )?back (shortly|soon|online|in a|up)|be right back',
  '(currently|temporarily|is|are) (unavailable|not available|offline|down|disabled)|technical (difficult|problem|issue)|(having|experiencing) (\\w+ ){0,2}(trouble|problems|issues|difficulties|outage)|on our (end|side)|working (on it|to fix|to restore)',
  "out of (order|service)|over(loaded| capacity)|too busy|(high|heavy) (demand|traffic|load)|(upgrade|update|migration) in progress|we(')?(re| are) (currently )?(upgrading|updating|down|offline)|(not|n't) (available|working|possible) (right now|at the moment|at this time)",
  'wartungsarbeiten|wartungsmodus|(vorübergehend|derzeit|zurzeit|momentan) nicht (verfügbar|erreichbar|möglich)|technische (störung|probleme)|(bald|gleich|in kürze) (wieder|zurück)',
  'en maintenance|maintenance en cours|(temporairement|momentanément|actuellement|service) indisponible|problème technique|de retour (bientôt|très)|revenons bientôt',
  'en mantenimiento|no (está )?disponible|problemas? técnicos?|volve(re)?mos (pronto|enseguida)|fuera de servicio',
  'em manutenção|indisponível|voltamos (em breve|já)|fora do ar',
  'in manutenzione|non (è )?(al momento )?disponibile|problemi tecnici|torneremo presto',
  'in onderhoud|onderhoudswerk|niet (beschikbaar|bereikbaar)|technische storing|zo terug',
  'przerwa techniczna|prace (techniczne|serwisowe|konserwacyjne)|(chwilowo|tymczasowo|jest) niedostępn',
  'технические (работы|неполадки)|техническ\\S+ обслуживани|(временно|сервис) недоступ',
  'bakımda|bakım çalışma|kullanılamıyor|hizmet veremiyor',
  'メンテナンス中|(ご)?利用(いただけ|でき)ません|障害が発生|점검 ?중|(이용|사용)할 수 없습니다|维护中|維護中|正在维护|系统维护|不可用|系统繁忙',
);

/** Says that the site has failed, and names no cause. */
export const MISHAP = phrases(
  "(went|gone) wrong|(error|problem) (has )?occurred|(unexpected|unknown) error|(again|back) (later|soon|shortly|in a (few|moment|while|bit))|(could not|couldn't|cannot|can't|failed to|unable to) (load|show|display|process)|hiccup|hit a snag|ran into (a|an|some) ",
  'schief ?gelaufen|fehler (ist )?aufgetreten|später (erneut|noch|wieder)',
  "erreur (est survenue|s'est produite|inconnue)|plus tard|ultérieurement",
  'salió mal|salido mal|(producido|ocurrido|ocurrió) un error|más tarde',
  'deu errado|correu mal|ocorreu um erro|mais tarde',
  'andato storto|verificato un errore|più tardi',
  'iets mis|misgegaan|fout opgetreden|later (opnieuw|nog)',
  'poszło nie tak|wystąpił błąd|później',
  'пошло не так|произошла ошибка|позже|позднее',
  'ters gitti|hata oluştu|daha sonra',
  'エラーが発生|問題が発生|しばらくして|(오류|문제)가 발생|잠시 후|出错|发生错误|發生錯誤|稍[后後](再|重)试',
);

export const APOLOGY = phrases(
  '\\b(sorry|oops|whoops|uh[- ]oh|apologi[sz]e|apologies)\\b|entschuldig|tut uns leid|désolé|lo sentimos|disculp|desculpe|lamentamos',
  '(ci|siamo) (di)?spia|excuses|przepraszamy|извините|приносим извинения|üzgünüz|özür|申し訳|죄송|抱歉',
);

/** Too vague for a verdict, but enough to withhold `up` from a page that has little else to show. */
export const TROUBLE = phrases(
  "error|fail|problem|trouble|unable|cannot|can't|couldn't|unfortunately|broken|unavailable|try again|retry|patience|bear with",
  'fehler|leider|störung|erreur|échec|impossible|fallo|falha|\\berro|\\bfout|helaas|błąd|niestety|ошибк|к сожалению|\\bhata',
  'エラー|失敗|できません|오류|실패|错误|失败|无法|\\bfel\\b|fejl|\\bfeil|virhe|chyba|hiba|eroare',
);

/** Means an outage only as the whole headline of a page. */
export const FAILURE_HEADLINE = phrases(
  '^\\P{L}*((scheduled|planned|site|system) )?(maintenance|wartung|mantenimiento|manutenção|manutenzione|onderhoud|bakım|メンテナンス|점검|维护)\\P{L}*$',
  '^\\P{L}*(error|fehler|erreur|erro|errore|fout|błąd|ошибка|hata|エラー|오류|错误|offline|outage|unavailable|forbidden|access denied|(page )?not found)\\P{L}*$',
  '^5\\d\\d$',
);

export const WAITING_ROOM = phrases(
  "waiting room|(you are|you're) (now |currently )?(in (the |a )?(line|queue)|number \\d)|your (place|position|number) in (the )?(line|queue)|queue position|estimated wait|(people|users|visitors) ahead of you|virtual queue",
  "warteraum|warteschlange|salle d'attente|file d'attente|sala de espera|(en la|na) (cola|fila)|fila de espera|sala d'attesa|sei in coda",
  'wachtrij|wachtruimte|poczekalni|w kolejce|зал ожидания|вы в очереди|bekleme odası|sıradasınız',
  '待合室|順番待ち|대기열|접속 ?대기|대기실|排队|排隊|等候室',
);

export const LOADING = phrases(
  '^\\P{L}*(loading|please wait|one moment|just a (moment|sec)|hang (on|tight)|(signing|logging) (you )?in|redirecting|you (are|will) be(ing)? redirected|authenticating|verifying|connecting|processing|preparing|initiali[sz]ing)',
  'wird geladen|^lädt|^laden|bitte warten|weitergeleitet|^chargement|veuillez patienter|^redirection|^cargando|^espere|^redirigiendo|^carregando|^aguarde',
  '^caricamento|^attendere|even geduld|^ładowanie|proszę czekać|^загрузка|подождите|yükleniyor|bekleyin',
  '読み込み中|お待ちください|로딩|불러오는 중|기다려|加载中|正在加载|載入中|请稍候',
);
