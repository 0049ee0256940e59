import { vocabulary } from './vocabulary.js';

// What a form or a button is for. Each list runs English, German, French, Spanish, Portuguese, Italian, Dutch,
// Polish, Russian, Turkish, Japanese, Korean, Chinese.

export const SIGN_IN = vocabulary(
  '*login*, log in, log on, logon*, *signin, sign in, signin form, sign on, sign me in, log me in, authenticate, unlock, logg in*, log ind',
  'anmelden, *anmeldung, einloggen, melden sie sich an, melde dich an',
  'connexion, connecter, connectez vous, identifier, identifiez vous, identification',
  'iniciar sesión, inicia sesión, inicio de sesión, entrar, acceder, acceso, ingresar, ingreso, identifícate, identificarse',
  'iniciar sessão, acessar, acesso, aceder',
  'accedi, accesso, entra, area riservata',
  'inloggen, aanmelden',
  'zaloguj*, logowani*',
  'войти, войдите, вход, авториз*',
  'giriş, girişi, oturum aç*',
  'ログイン, サインイン, ログオン',
  '로그인',
  '登 录, 登 錄, 登 入, 登 陆',
);

export const SIGN_UP = vocabulary(
  '*signup*, sign up, sign me up, *register*, *registra*, registre*, *registrie*, registro*, registar, registo, reg, join, enrol*, get started, free trial, start trial, create, new account, new customer*, new user, new member, open an account, open account, become a member',
  'konto erstellen, konto anlegen, konto eröffnen, neukunde*, neuer kunde, mitglied werden',
  'inscri*, créer, créez, nouveau client',
  'crear, crea, únete, darse de alta, nuevo usuario',
  'cadastr*, criar, crie, inscrev*',
  'iscri*',
  'aanmaken, inschrijven, account maken',
  '*rejestr*, załóż, utwórz',
  '*регистр*, создать',
  'kayıt, kaydol*, üye ol*, hesap oluştur*',
  '登録, アカウントを作成, アカウント作成, 入会',
  '가입, 계정 만들기',
  '注 册, 註 冊, 创建, 建立帳',
);

export const FORGOT = vocabulary(
  '*forgot*, lost, reset*, recover*, remind*, retriev*, trouble, can t, cannot',
  '*vergessen, zurücksetzen',
  'oubli*, perdu, réinitialis*, récupér*',
  'olvid*, restablec*',
  'esquec*, redefin*',
  'dimenticat*, reimposta*, smarrit*',
  '*vergeten, herstel*',
  'zapomnia*, nie pamiętam, przypomn*, odzysk*, zresetuj',
  'забыл*, восстанов*, сброс*, напомн*',
  'unuttu*, sıfırla*',
  '忘れ, 再設定, リセット',
  '찾기, 잊으, 재설정',
  '忘记, 忘記, 找回, 重置, 重設',
);

export const CHANGE = vocabulary(
  'change, update, save, delete, set password, set a password, set new, deactivate',
  'ändern, speichern, löschen, aktualisieren',
  'modifier, changer, enregistrer, supprimer',
  'cambiar, guardar, actualizar, eliminar',
  'alterar, salvar, atualizar, excluir',
  'cambia, modifica, salva, aggiorna, elimina',
  'wijzig*, opslaan, verwijder*',
  'zmień, zmiana, zapisz, usuń',
  'изменить, сменить, смена, сохранить, удалить',
  'değiştir*, kaydet, güncelle, sil',
  '変更, 保存, 削除',
  '변경, 저장, 삭제',
  '修改, 更改, 儲存, 删除, 刪除',
);

export const NEWSLETTER = vocabulary(
  '*newsletter*, *subscri*, mailing list, notify me, updates, waitlist, contact us',
  'abonn*, infolettre, boletín, suscr*, boletim, assinar, nieuwsbrief, subskry*, biuletyn',
  'подпис*, рассылк*, bülten*, abone*, メルマガ, ニュースレター, 購読, 뉴스레터, 구독, 订阅, 訂閱',
);

export const SEARCH = vocabulary(
  '*search*, query, keyword*, q, *suche*, recherche*, buscar, busca, búsqueda, pesquis*, cerca, ricerca, zoek*',
  'szukaj, wyszuk*, поиск*, найти, ara, arama, 検索, 검색, 搜索, 搜尋',
);

export const NEXT = vocabulary(
  'next, continue, proceed, submit, go, ok, enter, send, verify, confirm, connect',
  'weiter, fortfahren, absenden, senden, bestätigen',
  'suivant, continuer, valider, envoyer, vérifier, confirmer',
  'siguiente, continuar, enviar, verificar, confirmar',
  'próximo, próxima, seguinte, avançar',
  'avanti, continua, prosegui, invia, verifica, conferma',
  'volgende, doorgaan, verder, verzenden, bevestig*, verifiëren',
  'dalej, kontynuuj, wyślij, potwierdź, zweryfikuj',
  'далее, продолжить, отправить, подтвердить',
  'ileri, devam*, gönder, doğrula, onayla',
  '次へ, 続行, 続ける, 送信, 確認, 認証',
  '다음, 계속, 확인, 제출',
  '下一步, 继续, 繼續, 提交, 确认, 确定, 验证, 驗證',
);

/** Buttons that sit in a login form and do not send it. */
export const ASIDE = vocabulary(
  'show*, hide, reveal*, toggle*, eye, visib*, clear, cancel, back, close, help, refresh, reload, resend, edit, guest, demo, language',
  'anzeigen, verbergen, abbrechen, zurück, hilfe, erneut',
  'afficher, masquer, annuler, retour, aide, renvoyer',
  'mostrar, ocultar, cancelar, volver, ayuda, reenviar, voltar, ajuda',
  'mostra, nascondi, annulla, indietro, aiuto',
  'tonen, toon, annuleren, terug, opnieuw',
  'pokaż, ukryj, anuluj, wstecz, pomoc, ponownie',
  'показать, скрыть, отмена, назад, помощь, повторно',
  'göster, gizle, iptal, geri, yardım, tekrar',
  '表示, キャンセル, 戻る, 再送, 표시, 보기, 취소, 뒤로, 재전송, 显示, 顯示, 取消, 返回, 重新',
);

/** German and Dutch use one word for signing in, signing up and subscribing. */
export const SIGN_IN_OR_UP = vocabulary('anmelden, jetzt anmelden, anmeldung, aanmelden');

export const RETURNING = vocabulary(
  'registered, returning, existing, welcome back, registrierte*, bestandskunde*, willkommen zurück, déjà client, ya soy cliente, registrados',
  'já sou cliente,  utenti registrati, bestaande, welkom terug, зарегистрированн*, с возвращением',
);

/** The button of a first step, as opposed to one that sends a message. */
export const CONTINUE = vocabulary(
  'next, continue, weiter, fortfahren, suivant, continuer, siguiente, continuar, próximo, seguinte, avançar, avanti, continua',
  'volgende, doorgaan, verder, dalej, kontynuuj, далее, продолжить, ileri, devam*, 次へ, 続行, 続ける, 다음, 계속, 下一步, 继续, 繼續',
);

export const HAVE_ACCOUNT = vocabulary(
  'already have an account, already a member, already registered, bereits ein konto, schon ein konto, déjà un compte, déjà inscrit',
  'ya tienes una cuenta, ya tienes cuenta, já tem uma conta, hai già un account, al een account, masz już konto',
  'уже есть аккаунт, zaten hesab*, すでにアカウント, 이미 계정, 已有账, 已有帳',
);

export const LOADING = vocabulary(
  'loading, please wait, one moment, redirecting, starting, initiali*, wird geladen, lädt, laden, bitte warten, chargement, patienter',
  'cargando, carregando, aguarde, caricamento, attendere, even geduld, ładowanie, wczytywanie, загрузка, подождите, yükleniyor',
  '読み込み, お待ち, 로딩, 불러오는, 加载, 載入, 请稍',
);
