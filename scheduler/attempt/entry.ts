import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { pathToFileURL } from 'node:url';

/**
 * Writes a spec into the empty `folder` that only loads `flow`. Playwright walks the whole folder of a spec,
 * and the flow's own may be the user's home.
 */
export function writeEntry(flow: string, folder: string): void {
  const { name, ext, dir } = parse(flow);
  const isModule = ext.startsWith('.m') || (!ext.startsWith('.c') && isModuleFolder(dir));
  if (isModule) writeFileSync(join(folder, `${name}.mjs`), `import ${JSON.stringify(pathToFileURL(flow))};\n`);
  else writeFileSync(join(folder, `${name}.cjs`), `require(${JSON.stringify(flow)});\n`);
}

function isModuleFolder(folder: string): boolean {
  const manifest = join(folder, 'package.json');
  if (!existsSync(manifest)) return dirname(folder) !== folder && isModuleFolder(dirname(folder));
  return (JSON.parse(readFileSync(manifest, 'utf8')) as { type?: string }).type === 'module';
}
