// Each feature through each interface, at three sizes, and what the index costs in memory.
import { writeFileSync } from 'node:fs';

import { load } from '../../dist/node.js';
import { loadInWorker } from '../../dist/worker-node.js';
import { inRoot, kenning } from '../support/paths.js';
import { distinctTexts, inWork, printTable } from './settings.js';

const SIZES = [10_000, 100_000, 1_000_000];

async function microsEach(count, action) {
  const start = performance.now();
  await action();
  return (1000 * (performance.now() - start)) / count;
}

async function inTurn(texts, call) {
  return microsEach(texts.length - 1, async () => {
    for (let i = 1; i < texts.length; i++) await call(texts[i - 1], texts[i]);
  });
}

async function listCosts(open, texts) {
  const model = await open();
  const startHeap = model.heapBytes;
  let index;
  const costs = {
    'embedAll (µs a text)': await microsEach(texts.length, () => model.embedAll(texts)),
    'createIndex (µs a text)': await microsEach(
      texts.length,
      async () => (index = await model.createIndex(texts)),
    ),
    ...(startHeap && {
      'index heap, less its texts (bytes a text)':
        (model.heapBytes - startHeap - texts.join('').length) / texts.length,
    }),
    'search (µs)': await inTurn(
      texts.slice(0, 200).map((text) => text.split(' ').reverse().join(' ')),
      (text) => index.search(text),
    ),
    'duplicates (µs a text)': await microsEach(texts.length, () => index.duplicates()),
    'save and loadIndex (µs a text)': await microsEach(texts.length, async () =>
      model.loadIndex(await index.save()),
    ),
    'rank, best 10 (µs a text)': await microsEach(texts.length, () =>
      model.rank('win battle', texts, { limit: 10 }),
    ),
  };
  await model.dispose();
  return costs;
}

async function commandCosts(texts) {
  const [list, pairs] = [inWork('list.txt'), inWork('pairs.tsv')];
  writeFileSync(list, texts.join('\n'));
  writeFileSync(pairs, texts.map((text, i) => `${text}\t${texts.at(i - 1)}`).join('\n'));
  const cost = (...args) => microsEach(texts.length, () => kenning(args, { stdio: 'ignore' }));
  return {
    'embed (µs a text)': await cost('embed', '-i', list),
    'similarity --pairs (µs a pair)': await cost('similarity', '--pairs', pairs),
    'rank (µs a text)': await cost('rank', 'win battle', '-i', list),
  };
}

export async function scale() {
  const texts = await distinctTexts(SIZES.at(-1), 2, 3);
  const rows = [];
  for (const [name, costsOf] of [
    ['JavaScript', (part) => listCosts(load, part)],
    ['worker', (part) => listCosts(loadInWorker, part)],
    ['command line', commandCosts],
  ]) {
    const columns = [];
    for (const size of SIZES) columns.push(await costsOf(texts.slice(0, size)));
    rows.push(
      ...Object.keys(columns[0]).map((work) => [`${name}: ${work}`, ...columns.map((costs) => costs[work])]),
    );
  }
  printTable(['Work', ...SIZES], rows);
}

export async function calls() {
  const phrases = await distinctTexts(600, 2, 2);
  const file = inRoot('models/en-full.kenning');
  const models = [await load(file), await loadInWorker(file)];
  const rows = [];
  for (const method of ['auto', 'apt-union', 'apt-intersection', 'window-add', 'window-multiply']) {
    const cases = [
      ['similarity', phrases, (model, a, b) => model.similarity(a, b, { method })],
      ['neighbors', phrases.slice(0, 60), (model, a) => model.neighbors(a, { method })],
    ];
    if (method === 'apt-intersection')
      cases.push(['explain', phrases.slice(0, 200), (model, a, b) => model.explain(a, b, { limit: 20 })]);
    for (const [name, texts, call] of cases) {
      const row = [`${name}, ${method}`];
      for (const model of models) {
        await inTurn(texts.slice(-20), (a, b) => call(model, a, b));
        row.push(await inTurn(texts.slice(0, -20), (a, b) => call(model, a, b)));
      }
      rows.push(row);
    }
  }
  printTable(['Call (µs)', 'Direct', 'Worker'], rows);
  const plain = await load();
  plain.embedAll(phrases);
  printTable(
    ['Model', 'File', 'Heap'],
    [plain, models[0]].map(({ info, heapBytes }) => [info.name, info.bytes, heapBytes]),
  );
}
