import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Certificate {
  cert: string;
  key: string;
  certFile: string;
  keyFile: string;
}

/** A certificate for loopback and shop.test, made with openssl. It signs itself unless `issuer` is given. */
export function makeCertificate(
  folder: string,
  name: string,
  { issuer, isAuthority = false }: { issuer?: Certificate; isAuthority?: boolean } = {},
): Certificate {
  const [certFile, keyFile] = [join(folder, `${name}.pem`), join(folder, `${name}.key`)];
  const args = [
    ...'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2'.split(' '),
    ...['-subj', `/CN=${name}`, '-out', certFile, '-keyout', keyFile],
    ...['-addext', `basicConstraints=critical,CA:${isAuthority}`],
    ...(isAuthority ? [] : ['-addext', 'subjectAltName=IP:127.0.0.1,DNS:shop.test']),
    ...(issuer ? ['-CA', issuer.certFile, '-CAkey', issuer.keyFile] : []),
  ];
  execFileSync('openssl', args, { stdio: 'pipe' });
  return { cert: readFileSync(certFile, 'utf8'), key: readFileSync(keyFile, 'utf8'), certFile, keyFile };
}
