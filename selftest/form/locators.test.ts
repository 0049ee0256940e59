import { expect } from '@playwright/test';
import { locatorFrom, recipeCode, recipeSchema } from '../../browser/locators/recipe.js';
import { parseLocator } from '../../browser/locators/parse.js';
import { stableLocator } from '../../browser/locators/stable.js';
import { test } from '../support/test.js';

test('reads selectors and locator code', () => {
  const READ = {
    '#email': `page.locator('#email')`,
    'text=Sign in >> nth=0': `page.locator('text=Sign in >> nth=0')`,
    'page.login input': `page.locator('page.login input')`,
    'getByLabel("It\'s me")': `page.getByLabel('It\\'s me')`,
    'await page.getByRole(`button`,{name:/log ?in/i,}).first();': `page.getByRole('button', { name: /log ?in/i }).first()`,
    "frameLocator('#a').locator('b').nth(-1)": `page.frameLocator('#a').locator('b').nth(-1)`,
  };
  for (const [text, code] of Object.entries(READ)) expect.soft(recipeCode(parseLocator(text))).toBe(code);
});

test('refuses any other code', () => {
  const REFUSED = [
    `page.evaluate('1')`,
    `page.locator(name)`,
    `page.locator('a'`,
    `page.locator('a').click()`,
    `locator('a'); more()`,
    `getByLabel()`,
  ];
  for (const text of REFUSED) expect.soft(() => parseLocator(text), text).toThrow();
});

test('makes a locator that a person would paste, and that survives printing and storing', async ({ page }) => {
  const CASES = {
    '<input data-it data-testid="email">': `getByTestId('email')`,
    '<label>Email: <input data-it id="mui-7"></label>': `getByLabel('Email')`,
    '<label>Password <input data-it></label><button aria-label="Show password"></button>': `getByLabel('Password', { exact: true })`,
    "<button data-it>Let's go</button>": `getByRole('button', { name: 'Let\\'s go' })`,
    '<input data-it id=":r1:" name="user[login]">': `locator('input[name="user[login]"]')`,
    '<input data-it id="ext-gen1042" class="css-1x2y3z" type="password">': `locator('input[type="password"]')`,
    '<form id="join"><input name="a"></form><form id="login"><input data-it name="a"></form>': `locator('#login').locator('input[name="a"]')`,
    '<input name="a" hidden><input data-it name="a">': `locator('input[name="a"]').filter({ visible: true })`,
    '<input><input data-it>': `locator('input').nth(1)`,
    '<iframe title="Login" srcdoc="<input data-it placeholder=Email>"></iframe>': `locator('iframe[title="Login"]').contentFrame().getByPlaceholder('Email')`,
  };
  for (const [html, expected] of Object.entries(CASES)) {
    await page.setContent(html);
    const [element] = await page.frames().at(-1)!.locator('[data-it]').elementHandles();
    const { code, recipe } = await stableLocator(page, element);
    expect.soft(code).toBe(`page.${expected}`);
    expect.soft(recipeSchema.parse(JSON.parse(JSON.stringify(recipe)))).toEqual(parseLocator(code));
    await expect(locatorFrom(page, recipe)).toHaveAttribute('data-it');
  }
});
