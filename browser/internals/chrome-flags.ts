/** Services that Playwright's --disable-background-networking leaves on. Chrome refuses port 0 without connecting. */
const NO_CALLS_HOME = ['--gaia-url=', '--autofill-server-url=', '--component-updater=url-source='].map(
  (flag) => `${flag}http://127.0.0.1:0/`,
);

/** Chrome reads only the last --disable-features, so ours repeats Playwright's. A self-test compares the two. */
const OFF_IN_PLAYWRIGHT = [
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsUpgrades',
  'HttpsFirstBalancedModeAutoEnable',
  'LensOverlay',
  'MediaRouter',
  'PaintHolding',
  'SuppressFullscreenFromUnfocusedView',
  'ThirdPartyStoragePartitioning',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'TcpPortRandomizationWin',
  'OptimizationHints',
  'NetworkTimeServiceQuerying',
  'AimEnabled',
  'PreconnectToSearch',
  'msForceBrowserSignIn',
  'msEdgeUpdateLaunchServicesPreferredVersion',
];

/** The address bar's suggestions are web pages, which each window loads at more cost than a login. No site sees them. */
const ADDRESS_BAR_PAGES = ['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup'];

/** What Chrome gets on top of Playwright's own flags. */
export const CHROME_FLAGS = [
  ...NO_CALLS_HOME,
  `--disable-features=${[...OFF_IN_PLAYWRIGHT, ...ADDRESS_BAR_PAGES].join()}`,
];
