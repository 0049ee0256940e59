import { expect, test } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/process.js';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');

test('the single Kubernetes file is the Kustomize base under another name', () => {
  const single = read('infra/kubernetes.yaml').replace(/^(#.*\n)+/, '');
  expect(single.replaceAll('loginwatch-example', 'loginwatch')).toBe(read('infra/kustomize/base/watch.yaml'));
});

test("the image's build gets every source", () => {
  const allowed = read('.dockerignore').split('\n');
  const sources: string[] = JSON.parse(read('tsconfig.build.json')).include;
  expect(sources.filter((source) => !allowed.includes(`!${source}`))).toEqual([]);
});

test('the Actions template never starts afresh unasked, and renews its Chrome', () => {
  const template = read('infra/github-actions.yml');
  expect(template).toMatch(/restore-keys: .*\n +fail-on-cache-miss: \$\{\{ !inputs\.reset }}/);
  expect(template).toMatch(/image=.*date -u \+%G-%V/);
  // These run on Node 20, which runners no longer have.
  expect(template).not.toMatch(/uses: .*@v[1-4]\b/);
});
