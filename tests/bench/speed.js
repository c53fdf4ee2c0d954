import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

import { launchChromium, openPage } from '../support/browser.js';
import { inRoot, root, run } from '../support/paths.js';
import { serveFolder } from '../support/server.js';
import * as cases from './cases.js';
import { prepareRivals, read } from './rival-files.js';
import { distinctTexts, printTable } from './settings.js';

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

function printRatios(title, rows) {
  printTable(
    [title, 'Kenning', 'Rival', 'Which', 'Times faster'],
    rows.map((row) => [...row, row[2] / row[1]]),
  );
}

async function coldRows(start) {
  const times = { kenning: [], 'kenning-mini': [], minilm: [], sum: [] };
  for (let round = 0; round < 5; round++) for (const name in times) times[name].push(await start(name));
  return [
    ['import to first score (ms)', 'kenning', 'minilm', 'MiniLM'],
    ['import to first score (ms)', 'kenning', 'sum', 'plain sum'],
    ['the same, with `en-mini`', 'kenning-mini', 'sum', 'plain sum'],
  ].map(([work, ours, rival, label]) => [work, median(times[ours]), median(times[rival]), label]);
}

/** Calls one of cases.js's functions in a new page. `null` stands for its `read`. */
export async function inChromium(action) {
  const origin = await serveFolder(root, {
    intercept: (path, _, response) => path === '/' && response.end('<!doctype html>'),
  });
  const browser = await launchChromium();
  await action(async (name, ...args) => {
    const { page } = await openPage(browser, origin);
    return page
      .evaluate(
        async ([name, json]) => {
          const read = async (path) => new Uint8Array(await (await fetch(`/${path}`)).arrayBuffer());
          return (await import('/tests/bench/cases.js'))[name](...JSON.parse(json).map((arg) => arg ?? read));
        },
        [name, JSON.stringify(args)],
      )
      .finally(() => page.context().close());
  }).finally(() => browser.close());
}

export async function speed() {
  await prepareRivals();
  const [phrases, sentences] = [await distinctTexts(200_000, 2, 3), await distinctTexts(10_000, 15, 15)];
  const script = (name) =>
    `import { coldStart } from './cases.js'; import { read } from './rival-files.js'; console.log(await coldStart('${name}', read));`;
  const cold = await coldRows((name) =>
    Number(run('node', ['--input-type=module', '-e', script(name)], { cwd: inRoot('tests/bench') })),
  );
  await inChromium(async (call) =>
    printRatios('Chromium', [
      ...(await call('embedding', null, phrases, sentences)),
      ...(await coldRows((name) => call('coldStart', name, null))),
    ]),
  );
  printRatios(`Node ${process.versions.node}`, [
    ...(await cases.embedding(read, phrases, sentences)),
    ...cold,
  ]);
}

const inPage = (name, ...args) =>
  inChromium(async (call) => printRatios('Chromium', await call(name, ...args)));

async function labelsAndQueries() {
  const texts = await distinctTexts(200_000, 2, 3);
  return [texts.slice(0, 100_000), texts.filter((_, i) => i >= 100_000 && i % 500 === 0)];
}

export const search = async () => inPage('typing', ...(await labelsAndQueries()));
export const vectors = async () => inPage('searching', ...(await labelsAndQueries()));

/** Each text against a copy that has lost its second word, and a letter of its last. */
export async function match() {
  const right = await distinctTexts(100_000, 5, 9);
  const left = right.map((text) => text.replace(/ \S+/, '').replace(/.(.)$/, '$1'));
  await inPage('matching', left, right);
}

export function size() {
  const gzipped = (...files) =>
    files.reduce((sum, file) => sum + gzipSync(readFileSync(inRoot(file)), { level: 9 }).length, 0);
  const runtime = gzipped(
    ...readdirSync(inRoot('dist'), { recursive: true })
      .filter((file) => /\.(js|wasm)$/.test(file) && !file.includes('node'))
      .map((file) => `dist/${file}`),
  );
  printTable(
    ['Files', 'Bytes, gzip'],
    [
      ['JavaScript and wasm', runtime],
      ['with en.kenning', runtime + gzipped('models/en.kenning')],
      ['with en-mini.kenning', runtime + gzipped('models/en-mini.kenning')],
      ['en-full.kenning', gzipped('models/en-full.kenning')],
    ].map((row) => row.map(String)),
  );
}
