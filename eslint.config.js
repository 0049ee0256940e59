import js from '@eslint/js';
import playwright from 'eslint-plugin-playwright';
import { defineConfig, includeIgnoreFile } from 'eslint/config';
import { fileURLToPath } from 'node:url';
import typescript from 'typescript-eslint';

const NO_RE_EXPORTS = {
  selector: 'ExportAllDeclaration, ExportNamedDeclaration[source]',
  message: 'No re-exports: import from the source.',
};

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
  {
    // Only commands print or exit.
    files: ['*/**/*.{ts,tsx}'],
    ignores: ['cli/**', 'bench/**', 'selftest/**', 'config/**'],
    rules: {
      'no-console': 'error',
      'no-restricted-properties': ['error', { object: 'process', property: 'exit' }],
    },
  },
  {
    files: ['selftest/**', 'eslint.config.js', '.dependency-cruiser.js'],
    extends: [typescript.configs.disableTypeChecked],
    rules: { '@typescript-eslint/no-non-null-assertion': 'off' },
  },
  {
    files: ['tests/**', 'selftest/**/*.test.ts'],
    extends: [playwright.configs['flat/recommended']],
    rules: { 'playwright/expect-expect': ['error', { assertFunctionNames: ['expectRows'] }] },
  },
  {
    files: ['pages/**', 'fixtures/**', 'vision/**'],
    plugins: { playwright },
    rules: { 'playwright/no-wait-for-timeout': 'error', 'playwright/no-networkidle': 'error' },
  },
);
