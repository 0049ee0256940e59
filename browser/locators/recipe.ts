import type { Frame, FrameLocator, Locator, Page } from '@playwright/test';
import * as z from 'zod';

const pattern = z.union([z.string(), z.strictObject({ regex: z.string(), flags: z.string() })]);
const options = z.strictObject({
  name: pattern.optional(),
  exact: z.boolean().optional(),
  hasText: pattern.optional(),
  visible: z.boolean().optional(),
});
const stepSchema = z.union([
  z.strictObject({
    method: z.enum(['locator', 'frameLocator', 'getByRole', 'getByTestId']),
    args: z.tuple([z.string(), options.optional()]),
  }),
  z.strictObject({
    method: z.enum(['getByLabel', 'getByPlaceholder', 'getByText', 'getByAltText', 'getByTitle']),
    args: z.tuple([pattern, options.optional()]),
  }),
  z.strictObject({ method: z.literal('filter'), args: z.tuple([options]) }),
  z.strictObject({ method: z.literal('nth'), args: z.tuple([z.number().int()]) }),
  z.strictObject({ method: z.enum(['first', 'last', 'contentFrame']), args: z.tuple([]) }),
]);

/** A locator as JSON: the calls that make it. It can be stored, and be rebuilt without running any code. */
export const recipeSchema = z.array(stepSchema).min(1);
export type Recipe = z.infer<typeof recipeSchema>;

/** Throws when the calls do not chain to a locator. */
export function locatorFrom(root: Page | Frame, recipe: Recipe): Locator {
  let current: Page | Frame | FrameLocator | Locator = root;
  for (const { method, args } of recipe) {
    const call: unknown = Reflect.get(current, method);
    if (typeof call !== 'function') throw new Error(`${method}() cannot stand there`);
    current = Reflect.apply(call, current, args.map(revive)) as FrameLocator | Locator;
  }
  if (!('elementHandles' in current)) throw new Error('it ends at a frame, not at an element');
  return current;
}

/** Playwright code to paste. */
export function recipeCode(recipe: Recipe): string {
  return ['page', ...recipe.map(({ method, args }) => `${method}(${args.map(revive).map(literal).join(', ')})`)].join(
    '.',
  );
}

function revive(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if ('regex' in value && 'flags' in value) return new RegExp(String(value.regex), String(value.flags));
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, revive(each)]));
}

function literal(value: unknown): string {
  if (typeof value === 'string') {
    // Control characters and direction marks are spelt out, since the code is printed.
    const spell = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
    return `'${value.replace(/['\\]/g, '\\$&').replace(/[\p{Cc}\u2028-\u202E\u2066-\u2069]/gu, spell)}'`;
  }
  if (typeof value !== 'object' || value === null || value instanceof RegExp) return String(value);
  return `{ ${Object.entries(value)
    .map(([key, each]) => `${key}: ${literal(each)}`)
    .join(', ')} }`;
}
