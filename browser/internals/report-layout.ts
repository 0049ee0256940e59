/** Where Playwright's HTML report keeps things, below its folder. */
export const REPORT_LAYOUT = {
  /** Attachments, named by their hash. The trace is the zip among them. */
  attachments: 'data',
  viewer: 'trace',
  viewerPage: 'trace/index.html',
} as const;
