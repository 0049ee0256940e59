import { strFromU8, unzipSync, zipSync } from 'fflate';
import type { Secrets } from '../common/secrets.js';
import { redactJson } from './redact.js';

const OPENING = '<template id="playwrightReportBase64">data:application/zip;base64,';

/** Scrubs the zip inside a report's index.html, which also quotes the flow's source. Throws when there is none. */
export function scrubHtml(html: string, secrets: Secrets): string {
  const opening = html.lastIndexOf(OPENING);
  if (opening < 0) throw new Error('its data was not found');
  const start = opening + OPENING.length;
  const end = html.indexOf('<', start);
  const entries = Object.entries(unzipSync(Buffer.from(html.slice(start, end), 'base64'))).map(([name, bytes]) => {
    const clean = redactJson(JSON.parse(strFromU8(bytes)), (text) => secrets.scrub(text));
    return [name, Buffer.from(JSON.stringify(clean))] as const;
  });
  const zip = Buffer.from(zipSync(Object.fromEntries(entries), { level: 1 }));
  return html.slice(0, start) + zip.toString('base64') + html.slice(end);
}
