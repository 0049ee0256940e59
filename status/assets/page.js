/** @import { View } from '../view.js' */
/** @import { ControlReply } from '../../scheduler/policy/controls.js' */
import { showDetails } from './details.js';
import { byId, fill, forgetToken } from './dom.js';
import { showHistory } from './history.js';
import { showClocks, showNow } from './now.js';

const RECONNECT_MS = 3000;
const REPLY_MS = 15_000;

/** @type {(json: string) => View} */
const parseView = JSON.parse;
/** @type {(json: string) => ControlReply} */
const parseReply = JSON.parse;

let view = parseView(byId('view').textContent);
let clockError = Date.now() - view.now;
let expanded = location.hash !== '';
let replyTimer = 0;
/** @type {EventSource | undefined} */
let events;

forgetToken();
render();
follow();
setInterval(() => showClocks(view, Date.now() - clockError), 1000);
document.addEventListener('visibilitychange', follow);

for (const button of byId('buttons').querySelectorAll('button')) {
  button.addEventListener('click', () => void press(button.id));
}
for (const id of ['more', 'timeline']) {
  byId(id).addEventListener('click', () => showHistory(view.history, (expanded = true)));
}

function render() {
  showNow(view);
  showClocks(view, Date.now() - clockError);
  showHistory(view.history, expanded);
  showDetails(view);
}

/** A hidden tab lets go: it would keep the watch busy, and use up one of the browser's six connections. */
function follow() {
  events?.close();
  if (document.hidden) return;
  const source = (events = new EventSource('api/events'));
  source.addEventListener('message', ({ data }) => {
    view = parseView(String(data));
    clockError = Date.now() - view.now;
    showConnection('up', 'Live');
    render();
  });
  source.addEventListener('error', () => {
    showConnection('down', view.finished ? 'The watch has ended' : 'Not connected: this may be out of date');
    // The browser tries again by itself, except after an error page, such as a proxy's.
    if (source.readyState === EventSource.CLOSED) setTimeout(follow, RECONNECT_MS);
  });
}

/** @type {(tone: string, text: string) => void} */
function showConnection(tone, text) {
  byId('connection').dataset.tone = tone;
  fill('connection', text);
}

/** @param {string} action */
async function press(action) {
  try {
    const response = await fetch(`api/${action}`, { method: 'POST' });
    const text = await response.text();
    if (response.status === 401) fill('reply', 'The token has changed. Reload the page.');
    else fill('reply', response.status === 403 ? text : parseReply(text).message);
  } catch {
    fill('reply', 'The watch did not answer. Is it still running?');
  }
  clearTimeout(replyTimer);
  replyTimer = window.setTimeout(() => fill('reply'), REPLY_MS);
}
