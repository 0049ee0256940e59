const NAME = 'Harbour Books';

export function loginPage({ csrf, widget, problem }: { csrf: string; widget: string; problem?: string }): string {
  return layout(
    'Sign in',
    `${problem ? `<p class="problem" role="alert">${problem}</p>` : ''}
    <form method="post" action="/session">
      <input type="hidden" name="csrf" value="${csrf}">
      <label>Email <input type="email" name="email" autocomplete="username" required></label>
      <label>Password <input type="password" name="password" autocomplete="current-password" required></label>
      ${widget}
      <button>Sign in</button>
    </form>`,
  );
}

export function widgetMarkup(scriptUrl: string, sitekey: string): string {
  return `<div class="cf-turnstile" data-sitekey="${sitekey}" data-size="flexible" data-action="login"></div>
    <script src="${scriptUrl}" async defer></script>`;
}

/** No widget at first: the script sends the form, and shows one only if that request is challenged. */
export function replayMarkup(scriptUrl: string, sitekey: string): string {
  return `<div id="challenge" data-key="${sitekey}"></div>
    <script src="${scriptUrl}?render=explicit"></script>
    <script type="module" src="/assets/replay-login.js"></script>`;
}

export function accountPage(username: string, csrf: string): string {
  return layout(
    'Your account',
    `<p>Signed in as <strong>${username}</strong>.</p>
    <table>
      <caption>Recent orders</caption>
      <tr><td>Moby-Dick</td><td>On its way</td></tr>
      <tr><td>Treasure Island</td><td>Delivered</td></tr>
    </table>
    <form method="post" action="/sign-out">
      <input type="hidden" name="csrf" value="${csrf}">
      <button>Sign out</button>
    </form>`,
  );
}

export function noticePage(title: string, text: string): string {
  return layout(title, `<p>${text}</p>`);
}

/** A proxy's own page, which has none of the site's looks. */
export function proxyPage(title: string): string {
  return `<!doctype html><title>${title}</title><h1 style="text-align: center">${title}</h1><hr>`;
}

export function challengePage(scriptUrl: string, sitekey: string): string {
  return layout(
    'Just a moment...',
    `<p>This site needs to review the security of your connection before you go on.</p>
    <div id="challenge" data-key="${sitekey}"></div>
    <script src="/assets/challenge-page.js"></script>
    <script src="${scriptUrl}?render=explicit&amp;onload=startChallenge" async></script>`,
  );
}

export function waitingRoomPage(minutes: number): string {
  return layout(
    'Waiting Room',
    `<p>You are now in line. Your estimated wait time is ${minutes} ${minutes === 1 ? 'minute' : 'minutes'}.</p>
    <p>This page refreshes by itself. Please do not close your browser.</p>`,
  );
}

function layout(title: string, content: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · ${NAME}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/assets/site.css">
<header>${NAME}</header>
<main>
  <h1>${title}</h1>
  ${content}
</main>
<footer>A demo site for loginwatch. Nothing here leaves this computer.</footer>`;
}
