// The timed work, which runs unchanged in Node and in a browser. Rows are: work, Kenning, rival, rival's name.
import { dot } from '../support/texts.js';
import { systems } from './rivals.js';

export { matching, typing } from './index-cases.js';

async function timeOf(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** Microseconds a text: the median of three thirds of the texts, after a tenth has warmed the code up. */
async function eachText(texts, work) {
  const warm = Math.floor(texts.length / 10);
  const third = Math.floor((texts.length - warm) / 3);
  await work(texts.slice(0, warm));
  const times = [];
  for (const part of [0, 1, 2].map((i) => texts.slice(warm + i * third, warm + (i + 1) * third)))
    times.push(await timeOf(() => work(part)));
  return (1000 * times.sort((a, b) => a - b)[1]) / third;
}

export async function coldStart(name, read) {
  return timeOf(async () => (await systems[name](read)).similarity('win battle', 'fight war'));
}

/** The texts' vectors, as 32-bit floats in Base64, which leaves a page quickly. */
export async function vectorsOf(name, read, texts) {
  const vectors = await (await systems[name](read)).embedAll(texts);
  return new Uint8Array(await new Blob(vectors).arrayBuffer()).toBase64();
}

export async function embedding(read, phrases, sentences) {
  const [model, minilm, sum] = [await systems.kenning(), await systems.minilm(read), await systems.sum(read)];
  const auto = await eachText(phrases, (texts) => model.embedAll(texts));
  const rows = [
    [
      '`embedAll`, 2-3 words (µs a text)',
      auto,
      await eachText(phrases.slice(0, 2000), minilm.embedAll),
      'MiniLM',
    ],
    [
      '`embedAll`, `add` (µs a text)',
      await eachText(phrases, (texts) => model.embedAll(texts, { method: 'add' })),
      await eachText(phrases, sum.embedAll),
      'plain sum',
    ],
    [
      'one `similarity` (µs)',
      await eachText(phrases.slice(0, 40_000), (texts) =>
        texts.forEach((text, i) => model.similarity(text, texts.at(i - 1))),
      ),
      await eachText(phrases.slice(0, 300), async (texts) => {
        for (const [i, text] of texts.entries()) await minilm.similarity(text, texts.at(i - 1));
      }),
      'MiniLM',
    ],
    [
      '15-word sentences (µs a text)',
      await eachText(sentences, (texts) => model.embedAll(texts)),
      await eachText(sentences.slice(0, 430), minilm.embedAll),
      'MiniLM',
    ],
  ];
  // wink-nlp is not a browser module without a bundler.
  if (typeof document === 'undefined')
    rows.push([
      rows[0][0],
      auto,
      await eachText(phrases.slice(0, 30_000), (await systems.wink(read)).embedAll),
      'wink-nlp',
    ]);
  return rows;
}

/** The share of results that are as good as the exact tenth best. Texts that differ only in inflection tie. */
function recallOf(results, queries, vectors, tenths) {
  const hits = results.flatMap((ids, q) =>
    ids.filter((id) => dot(queries[q], vectors[id]) >= tenths[q] - 1e-6),
  );
  return hits.length / (10 * results.length);
}

async function hnswRows(model, phrases, vectors, queryTexts, ours, recall) {
  const library = await (
    await import(new URL('node_modules/hnswlib-wasm/dist/hnswlib.js', import.meta.url).href)
  ).loadHnswlib();
  const graph = new library.HierarchicalNSW('ip', model.info.dimensions, '');
  const build = await timeOf(() => {
    graph.initIndex(phrases.length, 16, 200, 100);
    vectors.forEach((vector, id) => graph.addPoint(vector, id, false));
  });
  const queries = model.embedAll(queryTexts);
  for (let breadth = 16; ; breadth = Math.ceil(breadth * 1.25)) {
    graph.setEfSearch(breadth);
    let results;
    const time = await timeOf(
      () => (results = queries.map((query) => graph.searchKnn(query, 10, undefined).neighbors)),
    );
    if (recall(results) < Math.min(0.99, ours.recall) && breadth < 4000) continue;
    return [
      [
        `top 10 of ${phrases.length}, recall ${ours.recall.toFixed(3)} (µs)`,
        ours.search,
        (1000 * time) / queries.length,
        `HNSW, ef ${breadth}, recall ${recall(results).toFixed(3)}`,
      ],
      ['building that index (ms)', ours.build, build, 'HNSW, given the vectors'],
    ];
  }
}

export async function searching(phrases, queryTexts) {
  const model = await systems.kenning();
  const vectors = model.embedAll(phrases);
  const queries = model.embedAll(queryTexts);
  const tenths = queries.map((query) =>
    Float32Array.from(vectors, (vector) => dot(query, vector))
      .sort()
      .at(-10),
  );
  const recall = (results) => recallOf(results, queries, vectors, tenths);
  let index, results;
  const build = await timeOf(() => (index = model.createIndex(phrases)));
  // The rival is warmed by its search for a breadth.
  for (const text of phrases.slice(0, 1000)) index.search(text, { by: 'meaning' });
  const search =
    (1000 *
      (await timeOf(
        () =>
          (results = queryTexts.map((text) =>
            index.search(text, { by: 'meaning' }).map((match) => match.index),
          )),
      ))) /
    queries.length;
  return hnswRows(model, phrases, vectors, queryTexts, { build, search, recall: recall(results) }, recall);
}
