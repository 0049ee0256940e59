import { recipeSchema, type Recipe } from './recipe.js';

const CODE = /^(await\s+)?(page\s*\.\s*\w+|locator|frameLocator|getBy\w+)\(/;
const STRING = /^'((?:\\.|[^'\\])*)'|^"((?:\\.|[^"\\])*)"|^`((?:\\.|[^`\\])*)`/;

/** Reads a Playwright selector, or locator code with literal arguments, without running it. Throws on other code. */
export function parseLocator(text: string): Recipe {
  let rest = text.trim();
  if (!CODE.test(rest)) return [{ method: 'locator', args: [rest] }];

  function take(pattern: RegExp): RegExpExecArray | null {
    const match = pattern.exec(rest);
    if (match) rest = rest.slice(match[0].length).trimStart();
    return match;
  }
  function fail(): never {
    throw new Error(rest ? `cannot read it from "${rest.slice(0, 30)}"` : 'it ends too soon');
  }
  function list<T>(close: RegExp, item: () => T): T[] {
    const items: T[] = [];
    while (!take(close)) {
      items.push(item());
      if (!take(/^,/) && !close.test(rest)) fail();
    }
    return items;
  }
  function value(): unknown {
    const string = take(STRING);
    if (string) return unescape(string[1] ?? string[2] ?? string[3] ?? '');
    const regex = take(/^\/((?:\\.|[^/\\])+)\/([a-z]*)/);
    if (regex) return { regex: regex[1], flags: regex[2] };
    if (take(/^\{/)) return Object.fromEntries(list(/^\}/, () => [(take(/^(\w+)\s*:/) ?? fail())[1], value()]));
    return JSON.parse((take(/^(true|false|-?\d+)/) ?? fail())[0]);
  }

  take(/^(await\s+)?(page\s*\.)?/);
  const steps: { method?: string; args: unknown[] }[] = [];
  do steps.push({ method: (take(/^(\w+)\s*\(/) ?? fail())[1], args: list(/^\)/, value) });
  while (take(/^\./));
  if (!/^;?$/.test(rest)) fail();
  const { data, error } = recipeSchema.safeParse(steps);
  if (data) return data;
  throw new Error(`${steps[Number(error.issues[0]?.path[0])]?.method ?? ''}() with those arguments is not supported`);
}

function unescape(text: string): string {
  return text.replace(/\\(u[\da-f]{4}|.)/gi, (_, escape: string) =>
    escape.length > 1 ? String.fromCharCode(parseInt(escape.slice(1), 16)) : ({ n: '\n', t: '\t' }[escape] ?? escape),
  );
}
