import { once } from 'node:events';
import { createServer, request, type IncomingMessage } from 'node:http';
import { connect, type AddressInfo } from 'node:net';

/** An HTTP proxy that leads any *.test host to that port on loopback, and refuses every other host. */
export async function startProxy(credentials?: string) {
  /** The targets that it was asked for. */
  const asked: string[] = [];
  const refusal = ({ url, headers }: IncomingMessage, { hostname }: URL) => {
    asked.push(url!);
    if (credentials && headers['proxy-authorization'] !== `Basic ${btoa(credentials)}`) return 407;
    return hostname.endsWith('.test') ? undefined : 403;
  };
  const server = createServer((incoming, response) => {
    const url = new URL(incoming.url!);
    const status = refusal(incoming, url);
    if (status) return void response.writeHead(status, { 'proxy-authenticate': 'Basic realm=gate' }).end();
    const { headers } = incoming;
    delete headers['proxy-authorization'];
    const onward = request(`http://127.0.0.1:${url.port}${url.pathname}${url.search}`, {
      method: incoming.method,
      headers,
    });
    onward.on('response', (reply) => reply.pipe(response.writeHead(reply.statusCode!, reply.headers)));
    incoming.pipe(onward.on('error', () => response.writeHead(502).end()));
  });
  server.on('connect', (incoming, socket) => {
    const url = new URL(`http://${incoming.url}`);
    const refuse = (status: number) =>
      socket.end(`HTTP/1.1 ${status} No\r\nProxy-Authenticate: Basic realm=gate\r\nContent-Length: 0\r\n\r\n`);
    socket.on('error', () => undefined);
    const status = refusal(incoming, url);
    if (status) return void refuse(status);
    const onward = connect(Number(url.port), '127.0.0.1', () => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(onward).pipe(socket);
    }).on('error', () => refuse(502));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, port, asked, close: () => server.close().closeAllConnections() };
}
