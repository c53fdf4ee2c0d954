import { readdirSync, readFileSync } from 'node:fs';

const inPackages = (path) => new URL(`../node_modules/${path}`, import.meta.url);

/** Later emoji are blank boxes on many systems. */
const LATEST_EMOJI_VERSION = 14;
const SKIN_AND_HAIR_GROUP = 2;

const emoji = {
  name: 'emoji',
  resolveId: (id) => (id === 'virtual:emoji' ? id : undefined),
  load(id) {
    if (id !== 'virtual:emoji') return undefined;
    const records = JSON.parse(readFileSync(inPackages('emojibase-data/en/data.json'), 'utf8'))
      .filter(
        ({ group, version }) =>
          group >= 0 && group !== SKIN_AND_HAIR_GROUP && version <= LATEST_EMOJI_VERSION,
      )
      .map(({ emoji, label, tags }) => ({ id: emoji, name: label, tags }));
    return `export default ${JSON.stringify(records)};`;
  },
};

/** The package's notice, and the licence of each library that the page holds. */
function notice() {
  const d3 = readdirSync(inPackages('')).filter((name) => name.startsWith('d3-'));
  const licences = ['emojibase-data', 'papaparse', 'chardet', '@keckelt/tsne', ...d3].map((name) => {
    const file = readdirSync(inPackages(name)).find((file) => /^licen[cs]e/i.test(file));
    return `### ${name}\n\n\`\`\`text\n${readFileSync(inPackages(`${name}/${file}`), 'utf8').trim()}\n\`\`\`\n`;
  });
  return [
    readFileSync(new URL('../NOTICE.md', import.meta.url), 'utf8'),
    '## In the demo page\n',
    ...licences,
  ].join('\n');
}

const notices = {
  name: 'notices',
  configureServer: ({ middlewares }) =>
    void middlewares.use('/NOTICE.txt', (_, response) => response.end(notice())),
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'NOTICE.txt', source: notice() });
  },
};

// Relative addresses let the built site run from any folder of any static host.
export default {
  base: './',
  plugins: [emoji, notices],
  build: { outDir: '../build/site', emptyOutDir: true, assetsInlineLimit: 0 },
  worker: { format: 'es' },
  server: { fs: { allow: ['.', '../dist', '../models', '../node_modules'] } },
};
