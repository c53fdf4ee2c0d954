// Each feature through each interface: lists of three sizes, texts of four lengths, and single calls.
import { writeFileSync } from 'node:fs';

import { load } from '../../dist/node.js';
import { loadInWorker } from '../../dist/worker-node.js';
import { inRoot, kenning } from '../support/paths.js';
import { distinctTexts, inWork, printTable } from './settings.js';

const LENGTHS = [1, 15, 150, 1500];

async function microsEach(count, action) {
  const start = performance.now();
  await action();
  return (1000 * (performance.now() - start)) / count;
}

const inTurn = (texts, call) =>
  microsEach(texts.length, async () => {
    for (const [i, text] of texts.entries()) await call(text, texts.at(i - 1));
  });

const command = (...args) => kenning(args, { stdio: 'ignore' });

/** `costsOf(column)` gives an object from each row's name to its cost. */
async function printCosts(title, columns, interfaces) {
  const rows = [];
  for (const [name, costsOf] of Object.entries(interfaces)) {
    const costs = [];
    for (const column of columns) costs.push(await costsOf(column));
    rows.push(...Object.keys(costs[0]).map((work) => [name, work, ...costs.map((cost) => cost[work])]));
  }
  printTable(['Through', title, ...columns], rows);
}

const reversed = (text) => text.split(' ').reverse().join(' ');
const examplesOf = (texts) => texts.map((text) => ({ text, label: text[0] }));

async function listCosts(open, texts) {
  const model = await open();
  const each = (action) => microsEach(texts.length, action);
  const startHeap = model.heapBytes;
  let index, classifier;
  const costs = {
    createIndex: await each(async () => (index = await model.createIndex(texts))),
    ...(startHeap && {
      'heap, less the texts (bytes)': (model.heapBytes - startHeap - texts.join('').length) / texts.length,
    }),
    embedAll: await each(() => model.embedAll(texts)),
    'rank, best 10': await each(() => model.rank('win battle', texts, { limit: 10 })),
    duplicates: await each(() => index.duplicates()),
    match: await each(() => model.match(texts.map(reversed), texts)),
    cluster: await each(() => model.cluster(texts)),
    createClassifier: await each(async () => (classifier = await model.createClassifier(examplesOf(texts)))),
    'classify (µs a call)': await inTurn(texts.slice(0, 200).map(reversed), (text) =>
      classifier.classify(text),
    ),
    'save and loadIndex': await each(async () => model.loadIndex(await index.save())),
    'search (µs a call)': await inTurn(texts.slice(0, 200).map(reversed), (text) => index.search(text)),
    ...(startHeap && { 'heap after all of these (bytes)': (model.heapBytes - startHeap) / texts.length }),
  };
  await model.dispose();
  return costs;
}

async function commandCosts(texts) {
  const [list, pairs] = [inWork('list.txt'), inWork('pairs.tsv')];
  writeFileSync(list, texts.join('\n'));
  writeFileSync(pairs, texts.map((text, i) => `${text}\t${texts.at(i - 1)}`).join('\n'));
  const each = (...args) => microsEach(texts.length, () => command(...args));
  return {
    embed: await each('embed', '-i', list),
    rank: await each('rank', 'win battle', '-i', list),
    'similarity --pairs': await each('similarity', '--pairs', pairs),
    analyze: await each('analyze', '-i', list),
    index: await each('index', list, '-o', inWork('list.index')),
    duplicates: await each('duplicates', list),
    match: await each('match', list, list),
    cluster: await each('cluster', list),
  };
}

async function atSizes(sizes, interfaces) {
  const texts = await distinctTexts(sizes.at(-1), 2, 3);
  const costs = {
    JavaScript: (size) => listCosts(load, texts.slice(0, size)),
    Worker: (size) => listCosts(loadInWorker, texts.slice(0, size)),
    'Command line': (size) => commandCosts(texts.slice(0, size)),
  };
  await printCosts(
    'µs a text, by their number',
    sizes,
    Object.fromEntries(interfaces.map((name) => [name, costs[name]])),
  );
}

export const scale = () => atSizes([1000, 10_000, 100_000], ['JavaScript', 'Worker', 'Command line']);
export const million = () => atSizes([1_000_000], ['JavaScript']);

/** Lines from one template, as in a log, are the hard case for `duplicates`. */
export async function templates() {
  const model = await load();
  const costOf = async (size, textOf, options) => {
    const index = model.createIndex(Array.from({ length: size }, (_, i) => textOf(100_000 + i)));
    return microsEach(size, () => index.duplicates(options)).finally(() => index.dispose());
  };
  await printCosts('`duplicates`, µs a text', [1000, 10_000, 100_000], {
    JavaScript: async (size) => ({
      'Order N has shipped': await costOf(size, (n) => `Order ${n} has shipped`),
      'The same, with `ignoreDetails`': await costOf(size, (n) => `Order ${n} has shipped`, {
        ignoreDetails: true,
      }),
      'Your payment to NAME was declined by the bank': await costOf(
        size,
        (n) =>
          `Your payment to ${String(n).replace(/\d/g, (digit) => 'ba ke di fo gu la me ni po ru'.split(' ')[digit])} was declined by the bank`,
      ),
    }),
  });
}

export async function lengths() {
  const words = (await distinctTexts(10_000, 15, 15)).join(' ').split(' ');
  const textsOf = (length) =>
    Array.from({ length: Math.min(10_000, words.length / length) }, (_, i) =>
      words.slice(i * length, (i + 1) * length).join(' '),
    );
  const callCosts = (model) => async (length) => ({
    embed: (await inTurn(textsOf(length), (text) => model.embed(text))) / length,
    analyze: (await inTurn(textsOf(length), (text) => model.analyze(text))) / length,
  });
  await printCosts('µs a word, by words in a text', LENGTHS, {
    JavaScript: callCosts(await load()),
    Worker: callCosts(await loadInWorker()),
    async 'Command line'(length) {
      const texts = textsOf(length);
      writeFileSync(inWork('list.txt'), texts.join('\n'));
      return {
        embed: await microsEach(texts.length * length, () => command('embed', '-i', inWork('list.txt'))),
      };
    },
  });
}

export async function calls() {
  const phrases = await distinctTexts(600, 2, 2);
  const file = inRoot('models/en-full.kenning');
  const models = [await load(file), await loadInWorker(file)];
  const rows = [];
  for (const method of ['auto', 'apt-union', 'apt-intersection', 'window-add', 'window-multiply']) {
    const cases = [
      ['similarity', phrases, (a, b) => [a, b]],
      ['neighbors', phrases.slice(0, 60), (a) => [a]],
    ];
    if (method === 'apt-intersection')
      cases.push(['explain', phrases.slice(0, 200), (a, b) => [a, b], { limit: 20 }]);
    for (const [name, texts, argumentsOf, options] of cases) {
      const row = [`${name}, ${method}`];
      for (const model of models) {
        const call = (a, b) => model[name](...argumentsOf(a, b), { method, ...options });
        await inTurn(texts.slice(-20), call);
        row.push(await inTurn(texts.slice(0, -20), call));
      }
      rows.push([
        ...row,
        await inTurn(texts.slice(0, 10), (a, b) => command(name, ...argumentsOf(a, b), '--method', method)),
      ]);
    }
  }
  printTable(['Call (µs)', 'JavaScript', 'Worker', 'Whole command'], rows);
  const plain = await load();
  plain.embedAll(phrases);
  printTable(
    ['Model', 'File', 'Heap'],
    [plain, models[0]].map(({ info, heapBytes }) => [info.name, info.bytes, heapBytes]),
  );
}
