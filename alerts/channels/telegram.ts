import { fitText } from '../alert.js';
import { httpChannel, replyDetails } from './http.js';

export const telegram = httpChannel({
  name: 'Telegram',
  permanent: [400, 401, 403, 404],
  confirms: (reply) => replyDetails(reply).ok !== false,
  async send(alert, { url, post }) {
    const chat = url.searchParams.get('chat_id');
    // Telegram prefers the query to the body.
    url.searchParams.delete('chat_id');
    url.pathname = url.pathname.replace(/(\/sendMessage)?\/?$/i, '/sendMessage');
    const message = {
      // Telegram finds @mentions even in plain text; a word joiner hides them.
      text: fitText(alert, { limit: 4096, escape: (words) => words.replace(/(?<!\w)@(?=\w)/g, '@\u2060') }),
      link_preview_options: { is_disabled: true },
    };
    const reply = await post({ chat_id: chat, ...message });
    // A group gets a new id when it becomes a supergroup.
    const moved = replyDetails(reply).parameters?.migrate_to_chat_id;
    return moved ? post({ chat_id: moved, ...message }) : reply;
  },
});
