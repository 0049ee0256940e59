import { alertTitle, fitText } from '../alert.js';
import { httpChannel } from './http.js';

export const ntfy = httpChannel({
  name: 'ntfy',
  permanent: [400, 401, 403, 413],
  send(alert, { post }) {
    const click = alert.link ?? alert.url;
    // From 4,096 bytes on, ntfy turns a message into an attachment.
    return post(fitText(alert, { limit: 4000, size: (text) => Buffer.byteLength(text) }), {
      'content-type': 'text/plain; charset=utf-8',
      title: encodeHeader(alertTitle(alert)),
      priority: alert.event === 'test' ? 'default' : 'high',
      ...(click && { click: new URL(click).href }),
    });
  },
});

function encodeHeader(text: string): string {
  return /^[ -~]*$/.test(text) ? text : `=?UTF-8?B?${Buffer.from(text).toString('base64')}?=`;
}
