/** Whether a request holds the value as a whole field: "admin" is not in a request for /admin/. */
export function carries(request: { url: string; body: string; authorization?: string }, value: string): boolean {
  if (!value) return false;
  const basic = /^basic (.+)/i.exec(request.authorization ?? '')?.[1];
  if (basic && Buffer.from(basic, 'base64').toString().endsWith(`:${value}`)) return true;

  const fields = [new URL(request.url).search, request.body].flatMap((text) => [...new URLSearchParams(text).values()]);
  const base64 = Buffer.from(value).toString('base64');
  if (fields.includes(value) || fields.includes(base64)) return true;

  const wrapped = [JSON.stringify(value), `"${base64}"`, `\n${value}\r`, `>${value}<`];
  return [request.body, ...fields].some((text) => wrapped.some((form) => text.includes(form)));
}
