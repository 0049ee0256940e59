import { redirect, type Routes, type Seen } from '../support/server.js';
import type { Call } from './messages-api.js';
import { pointsAt } from './pixels.js';
import { PASSWORD } from './vision-test.js';

export const FIELDS = `<label>Email <input name="email"></label>
  <label>Password <input type="password" name="password" autocomplete="current-password"></label>`;
export const PLAIN_FORM = `<form method="post" action="/session">${FIELDS}<button>Sign in</button></form>`;
export const tile = (id: string, colour: string) =>
  `<div id="${id}" style="width: 60px; height: 40px; margin: 20px; background: ${colour}"></div>`;

/** A green tile opens the form and a blue one sends it. Neither has a word, a role or a handler that shows. */
export const REDESIGN = `<h1>Acme</h1><p id="clock"></p>${tile('door', '#0c0')}<main></main><script>
  clock.textContent = Date.now();
  door.addEventListener('click', () => {
    door.remove();
    document.querySelector('main').innerHTML = \`${FIELDS}${tile('go', '#00f')}\`;
    go.addEventListener('click', async () => {
      const body = new URLSearchParams([...document.querySelectorAll('input')].map(({ name, value }) => [name, value]));
      location = (await fetch('/session', { method: 'POST', body })).url;
    });
  });
</script>`;

export function seesTheRedesign(call: Call) {
  return pointsAt(call.prompt.includes('opens') ? 'green' : 'blue')(call);
}

/** A page with no text, whose words are pixels. */
export function drawn(words: string, colour = '#0c0'): string {
  return `<canvas width="600" height="300"></canvas><script>
    const pen = document.querySelector('canvas').getContext('2d');
    pen.fillStyle = '${colour}';
    pen.fillRect(0, 100, 600, 200);
    pen.fillText('${words}', 20, 40);
  </script>`;
}

/** The right password starts a session. `stranger` is what /home gives without one. */
export function loginSite(
  login: string,
  home = '<h1>Orders</h1><a href="/out">Sign out</a>',
  stranger?: string,
): Routes {
  return {
    '/': login,
    'POST /session': ({ body }: Seen) =>
      new URLSearchParams(body).get('password') === PASSWORD
        ? redirect('/home', { 'set-cookie': 'session=0f8e7d6c5b4a39281706' })
        : redirect('/'),
    '/home': ({ headers }: Seen) => (headers.cookie?.includes('session=') ? home : (stranger ?? redirect('/'))),
  };
}
