import { MASK } from '../../common/secrets.js';
import { isSecretName, namedTokensIn, tokensIn } from '../tokens.js';

interface Pair {
  name: string;
  value: string;
}
interface Message {
  headers: Pair[];
  cookies: Pair[];
}
/** One request and its reply, in the HAR format. */
export interface Exchange {
  request: Message & { queryString: Pair[]; postData?: unknown };
  response: Message & { content: { mimeType: string; text?: string; _file?: string } };
  _resourceType?: string;
}

/** Any other header may carry a token, whatever its name. */
const HARMLESS_HEADER =
  /^(accept(-\w+)?|access-control-[\w-]+|age|allow|cache-control|cf-(ray|mitigated|cache-status|error-type)|connection|content-(type|length|encoding|language)|date|expires|host|last-modified|location|origin|referer|retry-after|sec-(ch|fetch)-[\w-]+|server|upgrade|user-agent|vary|via|:(authority|method|scheme|status))$/i;

/** The viewer draws a page from its DOM snapshot and these. It needs no document, script or API body. */
const DRAWN_FROM = /^(stylesheet|image|font)$/;

/** Every token that the exchange shows. `read` gives the text of a body. */
export function exchangeTokens({ request, response }: Exchange, read: (file: string) => string): string[] {
  const headers = [...request.headers, ...response.headers].filter(({ name }) => isSecretName(name));
  const { mimeType, _file } = response.content;
  return [
    ...[...request.cookies, ...response.cookies, ...headers].flatMap(({ value }) => tokensIn(value)),
    ...(_file && mimeType.includes('json') ? namedTokensIn(read(_file)) : []),
  ];
}

/** The exchange without its cookies, its other headers and its bodies. */
export function stripExchange(exchange: Exchange): Exchange {
  const { request, response } = exchange;
  const { text, _file, ...content } = response.content;
  const strip = ({ headers }: Message) => ({
    headers: headers.filter(({ name }) => HARMLESS_HEADER.test(name)),
    cookies: [],
  });
  const queryString = request.queryString.map(({ name }) => ({ name, value: MASK }));
  const drawn = DRAWN_FROM.test(exchange._resourceType ?? '') && !/json|html/.test(content.mimeType);
  return {
    ...exchange,
    request: { ...request, ...strip(request), queryString, postData: undefined },
    response: { ...response, ...strip(response), content: drawn ? { ...content, text, _file } : content },
  };
}
