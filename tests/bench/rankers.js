// Rivals that rank by letters, and have no vectors. Each takes the texts, and gives a function from a query to
// positions, best first. They run unchanged in Node and in a browser.
import MiniSearch from './node_modules/minisearch/dist/es/index.js';

export const MINISEARCH_OPTIONS = { fields: ['text'], searchOptions: { prefix: true, fuzzy: 0.2 } };

export function miniSearchOf(texts) {
  const index = new MiniSearch(MINISEARCH_OPTIONS);
  index.addAll(texts.map((text, id) => ({ id, text })));
  return index;
}

export const loadMiniSearch = (saved) => MiniSearch.loadJSON(saved, MINISEARCH_OPTIONS);

function trigramsOf(text) {
  const padded = ` ${text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()} `;
  const counts = new Map();
  for (let at = 0; at + 3 <= padded.length; at++) {
    const trigram = padded.slice(at, at + 3);
    counts.set(trigram, (counts.get(trigram) ?? 0) + 1);
  }
  return counts;
}

export function minisearch(texts) {
  const index = miniSearchOf(texts);
  return (query) => index.search(query).map(({ id }) => id);
}

/** The cosine of TF-IDF over runs of three letters, through an inverted index in typed arrays. */
export function trigrams(texts, limit = 10) {
  const counts = texts.map(trigramsOf);
  const lists = new Map();
  counts.forEach((ofText, id) => {
    for (const trigram of ofText.keys()) (lists.get(trigram) ?? lists.set(trigram, []).get(trigram)).push(id);
  });
  const rarity = (trigram) => 1 + Math.log((1 + texts.length) / (1 + lists.get(trigram).length));
  const lengths = counts.map((ofText) =>
    Math.hypot(...Array.from(ofText, ([trigram, count]) => count * rarity(trigram))),
  );
  const postings = new Map(
    Array.from(lists, ([trigram, ids]) => {
      const weight = rarity(trigram) ** 2;
      return [
        trigram,
        [
          Int32Array.from(ids),
          Float32Array.from(ids, (id) => (counts[id].get(trigram) * weight) / lengths[id]),
        ],
      ];
    }),
  );
  const scores = new Float32Array(texts.length);
  return (query) => {
    for (const [trigram, count] of trigramsOf(query)) {
      const [ids, weights] = postings.get(trigram) ?? [[]];
      for (let at = 0; at < ids.length; at++) scores[ids[at]] += count * weights[at];
    }
    const best = [];
    for (let id = 0, least = 0; id < scores.length; id++) {
      if (scores[id] <= least) continue;
      best.splice(best.findLastIndex((other) => scores[other] >= scores[id]) + 1, 0, id);
      if (best.length > limit) best.pop();
      if (best.length === limit) least = scores[best.at(-1)];
    }
    scores.fill(0);
    return best;
  };
}
