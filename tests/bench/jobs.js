// What users do with a similarity library, on real data, from each system's vectors alone.
import { readFileSync } from 'node:fs';

import { minisearch, trigrams } from './rankers.js';
import { prepareRivals } from './rival-files.js';
import { scorerFor } from './scoring.js';
import { inData, printTable } from './settings.js';
import { inChromium } from './speed.js';

export const JOBS = [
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

export function scoreRanker(ranker, file) {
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
  for (const [name, ranker] of Object.entries({ minisearch, trigrams }))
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
