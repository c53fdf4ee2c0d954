// A page with no bundler waits for each level of imports in turn, so the sources are joined into a few files.
import { resolve } from 'node:path';

const MODELS = ['en', 'en-mini', 'en-full'];
const FOR_NODE = ['node', 'core-node', 'worker-node', 'core-worker-node'];
const FOR_BROWSERS = ['index', 'core', 'worker', 'core-worker', 'worker/main', 'worker/main-node'];

const build = (entries, output, transform) => ({
  input: Object.fromEntries(entries.map((name) => [name, `wasm/src/${name}.ts`])),
  external: [/^node:/],
  resolve: { alias: { './kenning.js': resolve('build/wasm/wasm/kenning.js') } },
  transform: { target: 'es2022', ...transform },
  output: { dir: 'dist', comments: { jsdoc: false }, ...output },
});

export default [
  build([...MODELS, ...FOR_NODE, ...FOR_BROWSERS], {
    chunkFileNames: '[name].js',
    codeSplitting: { groups: [{ name: 'common', test: /src.(loading|disposable|vectors)\.ts$/ }] },
  }),
  {
    ...build(
      [...MODELS, ...FOR_NODE],
      { format: 'cjs', exports: 'named', entryFileNames: '[name].cjs', chunkFileNames: '[name].cjs' },
      // Jest's jsdom hides these globals.
      { inject: { TextEncoder: ['node:util', 'TextEncoder'], TextDecoder: ['node:util', 'TextDecoder'] } },
    ),
    platform: 'node',
  },
];
