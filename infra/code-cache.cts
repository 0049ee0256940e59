// For `node --require`: keeps V8's compiled form of Playwright's large bundles, which each attempt would parse twice.
// Node's own compile cache needs Node 22, and would grow by one spec an attempt.

const { createHash } = process.getBuiltinModule('node:crypto');
const fs = process.getBuiltinModule('node:fs');
const Module = process.getBuiltinModule('node:module');
const path = process.getBuiltinModule('node:path');
const { Script } = process.getBuiltinModule('node:vm');

/** Only files that work without `import()`, which compiled code from a cache cannot do. */
const BUNDLE = /^(.*node_modules)[\\/]playwright(?:-core)?[\\/]lib[\\/](?:\w+[\\/])?(\w+Bundle|expect)\.js$/;
const DIGEST_BYTES = 20;

type Compile = (this: NodeJS.Module, source: string, file: string, ...rest: unknown[]) => unknown;
const loader = Module.prototype as unknown as { _compile: Compile };
const compile = loader._compile;

loader._compile = function (source, file, ...rest) {
  const [, modules, name] = BUNDLE.exec(file) ?? [];
  if (!modules || !name) return compile.call(this, source, file, ...rest);

  const cacheFile = path.join(modules, '.cache', 'loginwatch', name);
  const cachedData = read(cacheFile, source);
  const script = new Script(Module.wrap(source), { filename: file, cachedData });
  // At exit it includes the functions that have run. The worker ends first, and has run the most.
  if (!cachedData) process.once('exit', () => read(cacheFile, source) ?? write(cacheFile, source, script));
  const body = script.runInThisContext() as (...args: unknown[]) => unknown;
  return body.call(this.exports, this.exports, Module.createRequire(file), this, file, path.dirname(file));
};

/** V8 checks neither the source nor the data, and crashes on a mismatch. */
function digest(source: string, code: Buffer): Buffer {
  return createHash('sha1').update(`${process.version} ${process.arch}`).update(source).update(code).digest();
}

function read(file: string, source: string): Buffer | undefined {
  try {
    const stored = fs.readFileSync(file);
    const code = stored.subarray(DIGEST_BYTES);
    return digest(source, code).equals(stored.subarray(0, DIGEST_BYTES)) ? code : undefined;
  } catch {
    return undefined;
  }
}

function write(file: string, source: string, script: InstanceType<typeof Script>): void {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    const code = script.createCachedData();
    fs.writeFileSync(file, Buffer.concat([digest(source, code), code]));
  } catch {
    // A read-only install is only slower.
  }
}
