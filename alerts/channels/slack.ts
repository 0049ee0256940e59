import type { Channel } from '../channel.js';
import { fit } from '../fit.js';

export const slack: Channel = {
  name: 'Slack',
  permanent: [400, 403, 404, 410],
  send: (alert, { post }) =>
    post({
      text: fit(alert, { limit: 4000, escape, link: escape }),
      mrkdwn: false,
      unfurl_links: false,
      unfurl_media: false,
    }),
};

function escape(words: string): string {
  return words.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
