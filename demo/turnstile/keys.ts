interface Sitekey {
  visible: boolean;
  /** How many clicks on the checkbox it takes. */
  clicks: number;
  /** The client error code that it fails with. */
  error?: string;
  /** Only the widget's first frame fails. Without this, a key with an error never passes. */
  recovers?: boolean;
  /** A pass also earns a clearance cookie from the site. */
  preClearance?: boolean;
}

/** The stand-in's own keys act like production keys: each token is new, and only SECRET verifies it. */
export const SITEKEY = {
  checkbox: '0x4AAAAAAAcheckbox',
  'non-interactive': '0x4AAAAAAAnoninteractive',
  invisible: '0x4AAAAAAAinvisible',
  /** Turns the first click down and asks again, so it takes a hand-off. */
  stubborn: '0x4AAAAAAAstubborn',
  failing: '0x4AAAAAAAfailing',
  'fails-once': '0x4AAAAAAAfailsonce',
  'pre-clearance': '0x4AAAAAAApreclearance',
} as const;
export const SECRET = '0x4AAAAAAAstandinsecret';

const OWN_SITEKEYS = new Map<string, Sitekey>([
  [SITEKEY.checkbox, { visible: true, clicks: 1 }],
  [SITEKEY['non-interactive'], { visible: true, clicks: 0 }],
  [SITEKEY.invisible, { visible: false, clicks: 0 }],
  [SITEKEY.stubborn, { visible: true, clicks: 2 }],
  [SITEKEY.failing, { visible: true, clicks: 0, error: '600010' }],
  [SITEKEY['fails-once'], { visible: true, clicks: 0, error: '600010', recovers: true }],
  [SITEKEY['pre-clearance'], { visible: true, clicks: 1, preClearance: true }],
]);

/** Cloudflare's documented test keys, which all give DUMMY_TOKEN. */
export const TEST_SITEKEYS = new Map<string, Sitekey>([
  ['1x00000000000000000000AA', { visible: true, clicks: 0 }],
  ['2x00000000000000000000AB', { visible: true, clicks: 0, error: '600010' }],
  ['1x00000000000000000000BB', { visible: false, clicks: 0 }],
  ['2x00000000000000000000BB', { visible: false, clicks: 0, error: '600010' }],
  ['3x00000000000000000000FF', { visible: true, clicks: 1 }],
]);
export const DUMMY_TOKEN = 'XXXX.DUMMY.TOKEN.XXXX';

/** Each documented test secret, with the error codes that it always gives. */
export const TEST_SECRETS = new Map<string, string[]>([
  ['1x0000000000000000000000000000000AA', []],
  ['2x0000000000000000000000000000000AA', ['invalid-input-response']],
  ['3x0000000000000000000000000000000AA', ['timeout-or-duplicate']],
]);

export function lookUpSitekey(sitekey = ''): Sitekey {
  return OWN_SITEKEYS.get(sitekey) ?? TEST_SITEKEYS.get(sitekey) ?? { visible: true, clicks: 0, error: '110100' };
}
