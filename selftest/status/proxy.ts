import { once } from 'node:events';
import { createServer, request, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';

/** A reverse proxy that serves `target()` under a path prefix, which it strips, and rewrites Host, as nginx does. */
export async function startProxy(prefix: string, target: () => string) {
  const forward = ({ url, method, headers }: IncomingMessage) => {
    const path = url!.startsWith(`${prefix}/`) ? url!.slice(prefix.length) : '/outside-the-prefix';
    return request(target(), { path, method, headers: { ...headers, host: new URL(target()).host }, agent: false });
  };
  const server = createServer((incoming, response) => {
    incoming
      .pipe(forward(incoming))
      .on('response', (reply) => pipeline(reply, response.writeHead(reply.statusCode!, reply.headers), () => {}))
      .on('error', () => response.destroy());
  }).on('upgrade', (incoming, socket) => {
    forward(incoming)
      .on('upgrade', (reply, upstream, head) => {
        const headers = Object.entries(reply.headers).map(([name, value]) => `${name}: ${value}\r\n`);
        socket.write(`HTTP/1.1 101 Switching Protocols\r\n${headers.join('')}\r\n`);
        socket.write(head);
        pipeline(socket, upstream, socket, () => {});
      })
      .on('response', () => socket.destroy())
      .on('error', () => socket.destroy())
      .end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`,
    close: () => server.close().closeAllConnections(),
  };
}
