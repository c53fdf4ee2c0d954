// What users do with a similarity library, on real data.
import { readFileSync } from 'node:fs';

import MiniSearch from 'minisearch';

import { prepareRivals } from './rival-files.js';
import { scorerFor } from './scoring.js';
import { inData, printTable } from './settings.js';
import { inChromium } from './speed.js';

const JOBS = [
  'assistant',
  'support',
  'bugs',
  'job-titles',
  'places',
  'names',
  'products',
  'paraphrases',
  'sentences',
  'survey',
];
const PLACES = { search: 10, match: 1 };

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

/** Rivals that rank and have no vectors. Each takes the texts, and gives a function from a query to positions. */
const rankers = {
  minisearch(texts) {
    const index = new MiniSearch({ fields: ['text'], searchOptions: { prefix: true, fuzzy: 0.2 } });
    index.addAll(texts.map((text, id) => ({ id, text })));
    return (query) => index.search(query).map(({ id }) => id);
  },

  /** The cosine of TF-IDF over runs of three letters. */
  trigrams(texts) {
    const counts = texts.map(trigramsOf);
    const holders = new Map();
    counts.forEach((ofText, id) => {
      for (const trigram of ofText.keys())
        (holders.get(trigram) ?? holders.set(trigram, []).get(trigram)).push(id);
    });
    const rarity = (trigram) => 1 + Math.log((1 + texts.length) / (1 + holders.get(trigram).length));
    const lengths = counts.map((ofText) =>
      Math.hypot(...Array.from(ofText, ([trigram, count]) => count * rarity(trigram))),
    );
    return (query) => {
      const scores = new Map();
      for (const [trigram, count] of trigramsOf(query)) {
        for (const id of holders.get(trigram) ?? [])
          scores.set(
            id,
            (scores.get(id) ?? 0) + (count * counts[id].get(trigram) * rarity(trigram) ** 2) / lengths[id],
          );
      }
      return [...scores.keys()].sort((a, b) => scores.get(b) - scores.get(a) || a - b);
    };
  },
};

function scoreRanker(ranker, file) {
  const { kind, texts, queries } = JSON.parse(readFileSync(file, 'utf8'));
  if (!PLACES[kind]) return NaN;
  const rank = ranker(texts);
  const places = queries.map(
    ({ text, right }) =>
      1 +
      rank(text)
        .slice(0, PLACES[kind])
        .findIndex((id) => right.includes(id)),
  );
  return places.reduce((sum, place) => sum + (place && 1 / place), 0) / queries.length;
}

export async function jobs() {
  await prepareRivals();
  const files = [...JOBS, 'negation'].map((job) => inData('jobs', `${job}.json`));
  const scores = {};
  await inChromium(async (call) => {
    for (const name of ['kenning', 'kenning-add', 'kenning-mini', 'minilm']) {
      const score = scorerFor(name, call);
      scores[name] = [];
      for (const file of files) scores[name].push(Object.values(await score(file))[0].value);
    }
  });
  for (const [name, ranker] of Object.entries(rankers))
    scores[name] = files.map((file) => scoreRanker(ranker, file));
  const row = (label, pick) => [
    label,
    ...Object.values(scores)
      .map(pick)
      .map((score) => (Number.isNaN(score) ? '' : score.toFixed(3))),
  ];
  printTable(
    ['Job', ...Object.keys(scores)],
    [
      ...JOBS.map((job, i) => row(job, (all) => all[i])),
      row('Mean', (all) => all.slice(0, JOBS.length).reduce((sum, score) => sum + score) / JOBS.length),
      row('negation', (all) => all.at(-1)),
    ],
  );
}
