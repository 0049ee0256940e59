import type { Channel } from '../channel.js';
import { fit } from '../fit.js';

const SUPPRESS_EMBEDS = 4;

export const discord: Channel = {
  name: 'Discord',
  permanent: [400, 401, 403, 404],
  send(alert, { url, post }) {
    // Without it, Discord reports success for a message that it did not save.
    url.searchParams.set('wait', 'true');
    return post({
      content: fit(alert, { limit: 2000, escape: (words) => words.replace(/[\\*_~`|[\]<>]|^[#-]/g, '\\$&') }),
      allowed_mentions: { parse: [] },
      flags: SUPPRESS_EMBEDS,
    });
  },
};
