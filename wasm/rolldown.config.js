// A page with no bundler waits for each level of imports in turn, so the sources are joined into a few files.
import { resolve } from 'node:path';

const ENTRIES = [
  'index',
  'node',
  'en',
  'en-mini',
  'en-full',
  'worker',
  'worker-node',
  'worker/main',
  'worker/main-node',
];

export default {
  input: Object.fromEntries(ENTRIES.map((name) => [name, `wasm/src/${name}.ts`])),
  external: [/^node:/],
  resolve: { alias: { './kenning.js': resolve('build/wasm/wasm/kenning.js') } },
  transform: { target: 'es2022' },
  output: {
    dir: 'dist',
    chunkFileNames: '[name].js',
    comments: { jsdoc: false },
    codeSplitting: { groups: [{ name: 'common', test: /src.(loading|disposable|vectors)\.ts$/ }] },
  },
};
