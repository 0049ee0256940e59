import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { SMTPServer, type SMTPServerOptions } from 'smtp-server';
import { test as base } from '../support/test.js';

export const MAIL_PASSWORD = 'p@ss #word/1';

export function smtpError(responseCode: number, message: string) {
  return Object.assign(new Error(message), { responseCode });
}

/** A real SMTP server on loopback. Unless `options` say otherwise it has STARTTLS, self-signed, and wants a password. */
async function startMailServer(options: SMTPServerOptions = {}) {
  const mails: { to: string[]; from: string; secure: boolean; headers: Record<string, string>; body: string }[] = [];
  const logins: string[] = [];
  /** Errors to answer the next messages with, once they have been read. */
  const faults: Error[] = [];
  const server = new SMTPServer({
    logger: false,
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth({ username = '', password }, _, done) {
      logins.push(username);
      if (password === MAIL_PASSWORD) done(null, { user: username });
      else done(smtpError(535, `No such password: ${password}`));
    },
    async onData(stream, { envelope, secure }, done) {
      const [head = '', ...rest] = (await text(stream)).split('\r\n\r\n');
      const lines = head.replace(/\r\n\s/g, ' ').split('\r\n');
      const headers = Object.fromEntries(
        lines.map((line) => line.split(/: (.*)/)).map(([n, v]) => [n!.toLowerCase(), v]),
      );
      const from = envelope.mailFrom ? envelope.mailFrom.address : '';
      const body = rest.join('\n\n').replaceAll('=\r\n', '').trim();
      mails.push({ to: envelope.rcptTo.map(({ address }) => address), from, secure, headers, body });
      done(faults.shift());
    },
    ...options,
  });
  // A client that refuses the certificate hangs up.
  server.on('error', () => undefined);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.server.address() as AddressInfo;
  const url = ({ scheme = 'smtp', host = '127.0.0.1', password = MAIL_PASSWORD, to = 'ann@shop.test' } = {}) =>
    `${scheme}://robot:${encodeURIComponent(password)}@${host}:${port}?to=${to}`;
  return { port, url, mails, logins, faults, close: () => server.close() };
}

export const test = base.extend<{ serveMail: typeof startMailServer }>({
  serveMail: async ({}, use) => {
    const servers: { close(): void }[] = [];
    await use(async (options) => {
      const server = await startMailServer(options);
      servers.push(server);
      return server;
    });
    for (const server of servers) server.close();
  },
});
