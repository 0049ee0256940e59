import { escapeMarkup, fitText } from '../alert.js';
import { httpChannel } from './http.js';

export const slack = httpChannel({
  name: 'Slack',
  permanent: [400, 403, 404, 410],
  send: (alert, { post }) =>
    post({
      text: fitText(alert, { limit: 4000, escape: escapeMarkup, link: escapeMarkup }),
      mrkdwn: false,
      unfurl_links: false,
      unfurl_media: false,
    }),
});
