// The index's and the jobs' timed work, which runs unchanged in Node and in a browser. Rows are as in cases.js.
import { loadMiniSearch, miniSearchOf, trigrams } from './rankers.js';
import { systems } from './rivals.js';

function timed(action) {
  const start = performance.now();
  const value = action();
  return [value, performance.now() - start];
}

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
const slowest = (values) => values.toSorted((a, b) => a - b)[Math.floor(0.99 * values.length)];

/** Each query is typed a letter at a time. */
export async function typing(labels, queries) {
  const model = await systems.kenning();
  const keystrokes = queries.flatMap((query) => Array.from(query, (_, i) => query.slice(0, i + 1)));
  const startHeap = model.heapBytes;
  const [ours, ourBuild] = timed(() => model.createIndex(labels));
  const heap = (model.heapBytes - startHeap - labels.join('').length) / labels.length;
  const [theirs, theirBuild] = timed(() => miniSearchOf(labels));
  const [own, rival] = [ours, theirs].map((index) => {
    for (const typed of keystrokes.slice(-300)) index.search(typed);
    return keystrokes.slice(0, -300).map((typed) => timed(() => index.search(typed))[1]);
  });
  const [bytes, json] = [ours.save(), JSON.stringify(theirs)];
  return [
    [`a keystroke over ${labels.length} labels, mean (ms)`, mean(own), mean(rival), 'MiniSearch'],
    ['at the 99th percentile (ms)', slowest(own), slowest(rival), 'MiniSearch'],
    [
      `building, with ${heap.toFixed(0)} bytes of heap a text beyond its own (ms)`,
      ourBuild,
      theirBuild,
      'MiniSearch',
    ],
    [
      `loading ${(bytes.length / 1e6).toFixed(0)} MB (ms)`,
      timed(() => model.loadIndex(bytes))[1],
      timed(() => loadMiniSearch(json))[1],
      `MiniSearch, ${(json.length / 1e6).toFixed(0)} MB`,
    ],
  ];
}

/** The partner of each of `left` has its place in `right`. The rival is timed on every tenth, and scaled. */
export async function matching(left, right) {
  const model = await systems.kenning();
  const [matches, time] = timed(() => model.match(left, right, { minScore: 0 }));
  const [rank, build] = timed(() => trigrams(right, 1));
  const tenth = [...left.keys()].filter((i) => i % 10 === 0);
  const [hits, search] = timed(() => tenth.map((i) => rank(left[i])[0] === i));
  const [ours, theirs] = [tenth.map((i) => matches[i]?.index === i), hits].map((all) =>
    mean(all.map(Number)).toFixed(3),
  );
  return [
    [
      `\`match\` of ${left.length} against ${right.length}, ${ours} right (s)`,
      time / 1000,
      (build + 10 * search) / 1000,
      `trigram TF-IDF, ${theirs} right`,
    ],
  ];
}
