import { formatDuration, SECOND } from '../../common/duration.js';
import { CLOSED, ENDINGS, WAITING, type HandoffEnding } from '../handoff-text.js';
import type { LivePage } from '../live-view.js';
import { byId, firstView, forgetToken } from './document.js';

/** The part of noVNC's RFB class that is used here. The package has no types. */
interface Rfb extends EventTarget {
  scaleViewport: boolean;
  clipViewport: boolean;
  dragViewport: boolean;
  background: string;
  _display: { width: number; height: number; viewportChangePos(dx: number, dy: number): void };
  sendKey(keysym: number, code: string | null): void;
}

const KEYS = { enter: 0xff0d, erase: 0xff08 };

const { name, waiting, ending } = firstView() as LivePage;
forgetToken();
byId('retry').addEventListener('click', () => location.reload());
if (waiting) await showScreen(waiting).catch(showNoConnection);
else if (ending) showEnding(ending);
else showMessage('Nothing is waiting', 'The live view works only while the browser waits for you.');

async function showScreen({ subject, message, leftMs }: NonNullable<LivePage['waiting']>): Promise<void> {
  const { title, task } = WAITING[subject];
  const endsAt = performance.now() + leftMs;
  const countDown = () => (byId('left').textContent = `${formatDuration(endsAt - performance.now())} left`);
  const timer = setInterval(countDown, SECOND);
  countDown();
  document.title = byId('title').textContent = `${title} · ${name}`;
  byId('message').textContent = message;

  const module = new URL('novnc/core/rfb.js', location.href).href;
  const { default: RFB } = (await import(module)) as { default: new (target: HTMLElement, socket: WebSocket) => Rfb };
  const address = new URL('socket', location.href);
  address.protocol = address.protocol.replace('http', 'ws');
  const socket = new WebSocket(address);
  const rfb = new RFB(byId('screen'), socket);
  rfb.background = 'none';
  rfb.scaleViewport = true;

  // The screen is fitted last, since the words and the controls take some of its room.
  const setZoom = (close: boolean) => {
    byId('zoom').textContent = close ? 'Zoom out' : 'Zoom in';
    byId('state').textContent = close ? 'Drag to move about, tap to click.' : `${task} loginwatch then carries on.`;
    zoom(rfb, close);
  };
  rfb.addEventListener('connect', () => {
    byId('zoom').hidden = byId('keys').hidden = false;
    setZoom(false);
  });
  socket.addEventListener('close', ({ code, reason }) => {
    clearInterval(timer);
    byId('retry').hidden = code === CLOSED.over;
    if (code === CLOSED.over) showEnding(reason as HandoffEnding);
    else if (code === CLOSED.replaced) showMessage('Opened somewhere else', 'The live view has one viewer at a time.');
    else showNoConnection();
  });
  byId('zoom').addEventListener('click', () => setZoom(rfb.scaleViewport));
  forwardKeys(rfb);
}

function showNoConnection(): void {
  showMessage('No connection', 'The browser may still be waiting for you.');
  byId('retry').hidden = false;
}

function showEnding(how: HandoffEnding): void {
  showMessage(ENDINGS[how].title, ENDINGS[how].next);
  document.body.dataset.tone = how === 'passed' ? 'up' : 'down';
}

/** In place of the screen. */
function showMessage(title: string, text: string): void {
  document.body.classList.add('ended');
  document.title = `${title} · ${name}`;
  byId('title').textContent = title;
  byId('state').textContent = text;
  byId('status-page').hidden = false;
  for (const id of ['message', 'left', 'zoom', 'keys', 'screen']) byId(id).hidden = true;
}

/** Close is full size, to be dragged about. Otherwise the whole screen is made to fit. */
function zoom(rfb: Rfb, close: boolean): void {
  rfb.scaleViewport = !close;
  rfb.clipViewport = rfb.dragViewport = close;
  if (!close) return;
  // noVNC starts in the corner, where a login page is empty, and has no public way to move.
  const { _display: display } = rfb;
  const { clientWidth, clientHeight } = byId('screen');
  display.viewportChangePos((display.width - clientWidth) / 2, (display.height - clientHeight) / 2);
}

/** A phone shows its keyboard for a real field only, not for a picture of one. */
function forwardKeys(rfb: Rfb): void {
  const field = byId('text') as HTMLInputElement;
  byId('keys').addEventListener('submit', (event) => {
    event.preventDefault();
    for (const character of field.value) rfb.sendKey(keysym(character), null);
    field.value = '';
  });
  for (const [id, key] of Object.entries(KEYS)) byId(id).addEventListener('click', () => rfb.sendKey(key, null));
}

/** X11 numbers Latin-1 as it is, and the rest of Unicode from 0x1000000. */
function keysym(character: string): number {
  const point = character.codePointAt(0) ?? 0;
  return point < 0x100 ? point : 0x1000000 + point;
}
