// The inside of the stand-in's frame. It reports to turnstile-api.js, which tells it when to run.
const query = new URLSearchParams(location.search);
const root = document.body.attachShadow({ mode: 'closed' });
root.innerHTML = `<link rel="stylesheet" href="/cdn-cgi/challenge-platform/widget.css">
  <div class="panel"><div class="stage"></div><small>STAND-IN</small></div>`;
root.querySelector('.panel')?.classList.toggle('dark', query.get('theme') === 'dark');
let clicks = 0;

addEventListener('message', ({ source, data }) => {
  if (source !== parent) return;
  if (data === 'run') void run();
  if (data === 'expire') show('Verification expired');
});
root.querySelector('link')?.addEventListener('load', () => {
  tell({ event: 'ready', visible: document.body.dataset.visible === 'true' });
});

async function run() {
  show('Verifying...');
  const sitekey = location.pathname.split('/').at(-1) ?? '';
  const body = new URLSearchParams({ ...Object.fromEntries(query), sitekey, clicks: String(clicks) });
  const reply = await fetch('/cdn-cgi/challenge-platform/challenge', { method: 'POST', body });
  /** @type {unknown} */
  const answer = await reply.json();
  const { token, error, ...rest } = /** @type {{ token?: string, error?: string }} */ (answer);
  if (token) {
    show('Success!');
    tell({ event: 'token', token, ...rest });
  } else if (error) {
    show('Verification failed');
    tell({ event: 'error', error });
  } else {
    askForClick();
  }
}

function askForClick() {
  const box = Object.assign(document.createElement('input'), { type: 'checkbox', ariaLabel: 'Verify you are human' });
  box.addEventListener('click', (event) => {
    event.preventDefault();
    if (!event.isTrusted) return;
    clicks += 1;
    tell({ event: 'clicked' });
    void run();
  });
  show(box, 'Verify you are human');
  tell({ event: 'interactive' });
}

/** @param {(Node | string)[]} content */
function show(...content) {
  root.querySelector('.stage')?.replaceChildren(...content);
}

/** @param {object} message */
function tell(message) {
  parent.postMessage(message, '*');
}
