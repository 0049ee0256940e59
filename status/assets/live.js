import { byId, fill, forgetToken, show } from './dom.js';

/**
 * The part of noVNC's RFB class that is used here. The package has no types.
 * @typedef {EventTarget & {
 *   scaleViewport: boolean, clipViewport: boolean, dragViewport: boolean, background: string,
 *   _display: { width: number, height: number, viewportChangePos(dx: number, dy: number): void },
 *   sendKey(keysym: number, code: string | null): void,
 * }} Rfb
 * @typedef {{ default: new (target: HTMLElement, socket: WebSocket) => Rfb }} RfbModule
 */

const KEYS = { enter: 0xff0d, erase: 0xff08 };
/** By the close codes of live-view.ts. */
const ENDINGS = new Map([
  [4000, 'The browser no longer waits for you. You can close this page.'],
  [4001, 'The live view was opened somewhere else.'],
]);

/** @type {(path: string) => Promise<RfbModule>} */
const load = (path) => import(path);
const { default: RFB } = await load('../novnc/core/rfb.js');

const address = new URL('socket', location.href);
address.protocol = address.protocol.replace('http', 'ws');
const socket = new WebSocket(address);
const rfb = new RFB(byId('screen'), socket);
const text = /** @type {HTMLInputElement} */ (byId('text'));

forgetToken();
rfb.background = 'none';
rfb.scaleViewport = true;

rfb.addEventListener('connect', () => {
  zoom(false);
  showControls(true);
});
socket.addEventListener('close', ({ code }) => {
  fill('state', ENDINGS.get(code) ?? 'No connection. The live view works only while the browser waits for you.');
  showControls(false);
  show('retry', code !== 4000);
});

byId('zoom').addEventListener('click', () => zoom(rfb.scaleViewport));
byId('retry').addEventListener('click', () => location.reload());
// A phone shows its keyboard for a real field only, not for a picture of one.
byId('keys').addEventListener('submit', (event) => {
  event.preventDefault();
  for (const character of text.value) rfb.sendKey(keysym(character), null);
  text.value = '';
});
for (const [id, key] of Object.entries(KEYS)) byId(id).addEventListener('click', () => rfb.sendKey(key, null));

/** @param {boolean} close full size, to be dragged about, or else the whole screen made to fit */
function zoom(close) {
  rfb.scaleViewport = !close;
  rfb.clipViewport = rfb.dragViewport = close;
  if (close) {
    // noVNC starts in the corner, where a login page is empty, and has no public way to move.
    const { _display: display } = rfb;
    const { clientWidth, clientHeight } = byId('screen');
    display.viewportChangePos((display.width - clientWidth) / 2, (display.height - clientHeight) / 2);
  }
  fill('zoom', close ? 'Zoom out' : 'Zoom in');
  fill('state', close ? 'Drag to move about, tap to click.' : 'Pass the check. loginwatch carries on by itself.');
}

/** @param {boolean} connected */
function showControls(connected) {
  for (const id of ['zoom', 'keys']) show(id, connected);
}

/**
 * X11 numbers Latin-1 as it is, and the rest of Unicode from 0x1000000.
 * @param {string} character
 */
function keysym(character) {
  const point = character.codePointAt(0) ?? 0;
  return point < 0x100 ? point : 0x1000000 + point;
}
