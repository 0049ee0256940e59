import js from '@eslint/js';
import playwright from 'eslint-plugin-playwright';
import { defineConfig, includeIgnoreFile } from 'eslint/config';
import { fileURLToPath } from 'node:url';
import typescript from 'typescript-eslint';

// Imports run one way: each folder names the folders it may use, besides common/ and infra/.
const MAY_IMPORT = {
  tests: ['fixtures'],
  fixtures: ['pages', 'vision', 'report', 'browser'],
  pages: ['browser'],
  vision: ['browser'],
  report: ['browser'],
  browser: [],
  status: ['scheduler', 'alerts'],
  scheduler: ['alerts'],
  alerts: [],
  demo: [],
  common: [],
  infra: [],
};
const FOLDERS = [...Object.keys(MAY_IMPORT), 'cli', 'selftest', 'bench'];
const WITHOUT_PLAYWRIGHT = ['status', 'scheduler', 'alerts', 'common', 'demo'];

const NO_RE_EXPORTS = {
  selector: 'ExportAllDeclaration, ExportNamedDeclaration[source]',
  message: 'No re-exports: import from the source.',
};

function boundary([folder, allowed]) {
  const barred = FOLDERS.filter((other) => ![folder, 'common', 'infra', ...allowed].includes(other));
  const imports = (pattern, message) => ({
    selector: `:matches(ImportDeclaration, ImportExpression)[source.value=/${pattern}/]`,
    message,
  });
  const rules = [
    NO_RE_EXPORTS,
    imports(`^(\\.\\.\\u002F)+(${barred.join('|')})\\u002F`, `${folder}/ may not import that folder.`),
  ];
  if (WITHOUT_PLAYWRIGHT.includes(folder)) rules.push(imports('^@?playwright', `${folder}/ never imports Playwright.`));
  return { files: [`${folder}/**`], rules: { 'no-restricted-syntax': ['error', ...rules] } };
}

export default defineConfig(
  includeIgnoreFile(fileURLToPath(new URL('.gitignore', import.meta.url))),
  js.configs.recommended,
  typescript.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // tsc reports unknown names, and knows the globals of both Node and the page.
      'no-undef': 'off',
      'no-empty-pattern': ['error', { allowObjectPatternsAsParameters: true }],
      'no-restricted-syntax': ['error', NO_RE_EXPORTS],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  Object.entries(MAY_IMPORT).map(boundary),
  {
    // Only commands print or exit.
    files: Object.keys(MAY_IMPORT).map((folder) => `${folder}/**/*.ts`),
    rules: {
      'no-console': 'error',
      'no-restricted-properties': ['error', { object: 'process', property: 'exit' }],
    },
  },
  {
    files: ['selftest/**', 'eslint.config.js'],
    extends: [typescript.configs.disableTypeChecked],
    rules: { '@typescript-eslint/no-non-null-assertion': 'off' },
  },
  {
    files: ['tests/**', 'selftest/**/*.test.ts'],
    extends: [playwright.configs['flat/recommended']],
  },
  {
    files: ['pages/**', 'fixtures/**', 'vision/**'],
    plugins: { playwright },
    rules: { 'playwright/no-wait-for-timeout': 'error', 'playwright/no-networkidle': 'error' },
  },
);
