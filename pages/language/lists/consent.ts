import { vocabulary } from './vocabulary.js';

export const COOKIES = vocabulary(
  '*cookie*, *consent*, gdpr, cmp, your privacy, privacy preferences, privacy settings, privacy choices, tracking, einwilligung, privatsphäre',
  'vie privée, traceurs, ciasteczk*, куки, çerez*, クッキー, 쿠키',
);

export const REFUSE = vocabulary(
  'reject*, decline*, deny, refuse*, disagree, do not, don t, no thanks, opt out, necessary, essential*, required, without accepting, without agreeing, only functional',
  '*ablehnen, *notwendige*, *erforderliche*, essenziell*, essentiell*, ohne zustimmung, ohne einwilligung, nicht',
  'sans accepter, nécessaires, essentiel*',
  'rechaz*, necesarias, esenciales, sin aceptar',
  'rejeit*, recus*, necessários, essenciais, sem aceitar',
  'rifiut*, necessari, essenziali, senza accettare',
  'weiger*, afwijzen, noodzakelijk*, functionele',
  'odrzu*, niezbędne, wymagane, nie zgadzam',
  'отклон*, отказ*, необходим*, обязательн*',
  '*reddet*, gerekli, zorunlu*',
  '拒否, 必須, 必要, 同意しない, 거부, 필수, 拒绝, 拒絕, 必需, 不同意',
);

/** "Reject and subscribe" leads to a shop. */
export const PAY = vocabulary('subscri*, pay, buy, abo, abonn*, suscr*, pagar, assin*, abbona*');

export const KEEP_CHOICE = vocabulary(
  'save, confirm, selection, selected, speichern, auswahl, enregistrer, confirmer, sélection, guardar, confirmar, salvar, salva, conferma',
  'opslaan, zapisz, сохранить, kaydet, 保存, 저장, 儲存',
);

export const ALL = vocabulary('all, alle*, tout, tous, tod*, tutt*, wszystk*, все, tümü*, すべて, 모두, 全部, 所有');

export const CHOOSE = vocabulary(
  'settings, preferences, manage, customi*, options, choices, *einstellungen, anpassen, verwalten, paramétr*, personnaliser, gérer',
  'configura*, personaliz*, gestionar, gerir, gerenciar, impostazioni, gestisci, instellingen, voorkeuren, aanpassen, ustawienia, dostosuj',
  'настро*, ayarlar*, tercih*, 設定, 설정, 设置, 管理',
);

export const CLOSE = vocabulary(
  'close, dismiss, x, no thanks, not now, later, skip, schließen, später, fermer, cerrar, fechar, chiudi, sluiten, zamknij, закрыть, kapat',
  '閉じる, 닫기, 关闭, 關閉',
);

export const ACKNOWLEDGE = vocabulary(
  'ok, okay, got it, understood, verstanden, compris, entendido, entendi, ho capito, begrepen, rozumiem, понятно, tamam, 了解, 확인, 知道了',
);

export const ACCEPT = vocabulary(
  'accept*, agree, allow*, ok, okay, got it, understand, understood, continue, akzeptier*, zustimmen, einverstanden, verstanden, erlauben, zulassen',
  'd accord, compris, autoriser, acept*, entendido, aceit*, concordo, entendi, accett*, akkoord, toestaan, *akceptuj*, zgadzam, rozumiem',
  'приня*, принима*, соглас*, понятно, kabul*, tamam, 同意, 許可, 受け入れ, 동의, 수락, 허용, 接受, 允许',
);
