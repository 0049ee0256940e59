// For `node --require`: keeps V8's compiled form of Playwright's large bundles, which each attempt would parse twice.
// Node's own compile cache needs Node 22, and would grow by one spec an attempt.

const fs = process.getBuiltinModule('node:fs');
const Module = process.getBuiltinModule('node:module');
const path = process.getBuiltinModule('node:path');
const { Script } = process.getBuiltinModule('node:vm');
const { crc32 } = process.getBuiltinModule('node:zlib');

/** Only files that work without `import()`, which compiled code from a cache cannot do. */
const BUNDLE = /^(.*node_modules)[\\/]playwright(?:-core)?[\\/]lib[\\/](?:\w+[\\/])?(\w+Bundle|expect)\.js$/;
const CHECKSUM_BYTES = 4;

type Compile = (this: NodeJS.Module, source: string, file: string, ...rest: unknown[]) => unknown;
const loader = Module.prototype as unknown as { _compile: Compile };
const compile = loader._compile;

loader._compile = function (source, file, ...rest) {
  const [, modules, name] = BUNDLE.exec(file) ?? [];
  if (!modules || !name) return compile.call(this, source, file, ...rest);

  const cacheFile = path.join(modules, '.cache', 'loginwatch', name);
  const madeFor = crc32(fs.readFileSync(file), crc32(`${process.version} ${process.arch}`));
  const cachedData = read(cacheFile, madeFor);
  const script = new Script(Module.wrap(source), { filename: file, cachedData });
  // At exit it includes the functions that have run. The worker ends first, and has run the most.
  if (!cachedData) process.once('exit', () => read(cacheFile, madeFor) ?? write(cacheFile, madeFor, script));
  const body = script.runInThisContext() as (...args: unknown[]) => unknown;
  return body.call(this.exports, this.exports, Module.createRequire(file), this, file, path.dirname(file));
};

/** V8 checks neither the source nor the data, and crashes on a mismatch. */
function read(file: string, madeFor: number): Buffer | undefined {
  try {
    const stored = fs.readFileSync(file);
    const code = stored.subarray(CHECKSUM_BYTES);
    return stored.readUInt32BE() === crc32(code, madeFor) ? code : undefined;
  } catch {
    return undefined;
  }
}

function write(file: string, madeFor: number, script: InstanceType<typeof Script>): void {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    const code = script.createCachedData();
    const checksum = Buffer.alloc(CHECKSUM_BYTES);
    checksum.writeUInt32BE(crc32(code, madeFor));
    fs.writeFileSync(file, Buffer.concat([checksum, code]));
  } catch {
    // A read-only install is only slower.
  }
}
