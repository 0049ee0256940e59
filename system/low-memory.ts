import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  // The young heap would otherwise grow to 32 MB or more, all of it garbage.
  '--optimize-for-size',
  '--semi-space-growth-factor=1',
  // The optimising compilers keep the memory that they have used.
  '--no-turbofan',
  '--no-maglev',
  '--no-wasm-tier-up',
  '--no-wasm-dynamic-tiering',
];

/** Trades speed for memory, in a process that lives for weeks and mostly waits. Its children are not affected. */
export function preferLowMemory(): void {
  for (const flag of FLAGS) setFlagsFromString(flag);
}
