import { fitText } from '../alert.js';
import { httpChannel } from './http.js';

const SUPPRESS_EMBEDS = 4;

export const discord = httpChannel({
  name: 'Discord',
  permanent: [400, 401, 403, 404],
  send(alert, { url, post }) {
    // Without it, Discord reports success for a message that it did not save.
    url.searchParams.set('wait', 'true');
    return post({
      content: fitText(alert, { limit: 2000, escape: (words) => words.replace(/[\\*_~`|[\]<>]|^[#-]/g, '\\$&') }),
      allowed_mentions: { parse: [] },
      flags: SUPPRESS_EMBEDS,
    });
  },
});
