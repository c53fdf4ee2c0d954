// Relative addresses let the built site run from any folder of any static host.
export default {
  base: './',
  build: { outDir: '../build/site', emptyOutDir: true, assetsInlineLimit: 0 },
  worker: { format: 'es' },
  server: { fs: { allow: ['.', '../dist', '../models', '../node_modules'] } },
};
