// How well search, match, duplicates, the classifier and cluster do their jobs, with their default settings.
import { readFileSync, writeFileSync } from 'node:fs';

import { load } from '../../dist/node.js';
import { scoreRanker } from './jobs.js';
import { minisearch, trigrams } from './rankers.js';
import { inData, inWork, printTable } from './settings.js';

const fileOf = (job) => inData('jobs', `${job}.json`);
const readJob = (job) => JSON.parse(readFileSync(fileOf(job), 'utf8'));
const mean = (values) => values.reduce((sum, value) => sum + Number(value), 0) / values.length;
const fixed = (score) => score.toFixed(3);

const groupsOf = (items, keyOf) => [...Map.groupBy(items, keyOf).values()];

const searchers = (model) =>
  Object.fromEntries(
    ['both', 'meaning', 'letters'].map((by) => [
      `by ${by}`,
      (texts) => {
        const index = model.createIndex(texts);
        return (query) => index.search(query, { by }).map((hit) => hit.index);
      },
    ]),
  );

/** The share of all beginnings of the texts' words, from three letters on, that find such a word in the first three. */
function prefixShare(ranker, texts) {
  const rank = ranker(texts);
  const wordsOf = (text) => text.toLowerCase().match(/\p{L}+/gu) ?? [];
  const prefixes = new Set(
    texts.flatMap(wordsOf).flatMap((word) => Array.from(word.slice(2), (_, i) => word.slice(0, i + 3))),
  );
  const finds = (prefix) =>
    rank(prefix)
      .slice(0, 3)
      .some((id) => wordsOf(texts[id]).some((word) => word.startsWith(prefix)));
  return mean([...prefixes].map(finds));
}

function inFirstThree(ranker, { texts, queries }) {
  const rank = ranker(texts);
  return queries.filter(({ text, right }) =>
    rank(text)
      .slice(0, 3)
      .some((id) => right.includes(id)),
  ).length;
}

/** With the partners of every third text taken away: the share that get their partner, or null if it is gone. */
function withMissingPartners(model, { texts, queries }) {
  const gone = new Set(queries.flatMap(({ right }, i) => (i % 3 === 0 ? right : [])));
  const kept = [...texts.keys()].filter((id) => !gone.has(id));
  const matches = model.match(
    queries.map(({ text }) => text),
    kept.map((id) => texts[id]),
  );
  return mean(
    queries.map(({ right }, i) =>
      matches[i] ? right.includes(kept[matches[i].index]) : right.every((id) => gone.has(id)),
    ),
  );
}

export async function finding() {
  const model = await load();
  const rankers = { ...searchers(model), minisearch, trigrams };
  const row = (label, score) => [label, ...Object.values(rankers).map(score)];
  const sets = ['bugs', 'job-titles', 'places'];
  const scores = sets.map((job) => Object.values(rankers).map((ranker) => scoreRanker(ranker, fileOf(job))));
  printTable(
    ['`search`', ...Object.keys(rankers)],
    [
      ...sets.map((job, i) => [job, ...scores[i].map(fixed)]),
      row('Mean', (_, at) => fixed(mean(scores.map((ofJob) => ofJob[at])))),
      ...sets.map((job) =>
        row(`Prefixes of ${job}`, (ranker) => fixed(prefixShare(ranker, readJob(job).texts))),
      ),
      ...['small/commands', 'small/headers'].map((job) =>
        row(`${job}, in the first three of ${readJob(job).queries.length}`, (ranker) =>
          inFirstThree(ranker, readJob(job)),
        ),
      ),
    ],
  );
  printTable(
    ['`match`', 'minScore 0', 'Default', 'A third with no partner', 'minisearch', 'trigrams'],
    ['products', 'names', 'job-titles', 'places'].map((job) => {
      const set = readJob(job);
      const right = (options) =>
        mean(
          model
            .match(
              set.queries.map(({ text }) => text),
              set.texts,
              options,
            )
            .map((match, i) => set.queries[i].right.includes(match?.index)),
        );
      writeFileSync(inWork('as-match.json'), JSON.stringify({ ...set, kind: 'match' }));
      const rivals = [minisearch, trigrams].map((ranker) => scoreRanker(ranker, inWork('as-match.json')));
      return [
        job,
        ...[right({ minScore: 0 }), right(), withMissingPartners(model, set), ...rivals].map(fixed),
      ];
    }),
  );
}

/** The mean gap between confidence and the share right, over tenths of the scale. */
function calibrationError(results) {
  const gaps = Array(11).fill(0);
  for (const { confidence, isRight } of results) gaps[Math.floor(10 * confidence)] += confidence - isRight;
  return gaps.reduce((sum, gap) => sum + Math.abs(gap), 0) / results.length;
}

function routingRow(model, name, examples, tests) {
  const start = performance.now();
  const classifier = model.createClassifier(examples);
  const time = performance.now() - start;
  const results = classifier
    .classifyAll(tests.map(({ text }) => text))
    .map((result, i) => ({ ...result, isRight: result.label === tests[i].label }));
  const refused = mean(results.filter((_, i) => tests[i].label === null).map(({ isRight }) => isRight));
  return [
    name,
    ...[mean(results.map(({ isRight }) => isRight)), refused, calibrationError(results)].map(fixed),
    time,
  ];
}

function mutualInformation(pairs) {
  const entropyBy = (key) =>
    groupsOf(pairs, key).reduce(
      (sum, { length }) => sum - (length / pairs.length) * Math.log(length / pairs.length),
      0,
    );
  const apart = entropyBy(([a]) => a) + entropyBy(([, b]) => b);
  return (2 * (apart - entropyBy(String))) / apart;
}

function duplicateRows(model, intents) {
  const isMerged = (pair) => {
    const index = model.createIndex(pair.slice(0, 2));
    const groups = index.duplicates();
    index.dispose();
    return groups.length;
  };
  const membersOf = (texts) =>
    model
      .createIndex(texts)
      .duplicates()
      .flatMap(([first, ...rest]) => rest.map(({ index }) => [first.index, index]));
  const members = membersOf(intents.map(({ text }) => text));
  const hard = readJob('small/duplicates').pairs;
  const rated = readFileSync(inData('eval/sts-train.csv'), 'utf8')
    .split('\n')
    .map((line) => line.split('\t'))
    .filter((cells) => cells[4] >= 4.8)
    .map((cells) => cells.slice(5));
  const products = [...new Set(readJob('products').queries.map(({ text }) => text))];
  return [
    [
      `CLINC150: of ${members.length} duplicates, those with their group's intent`,
      mean(members.map(([a, b]) => intents[a].label === intents[b].label)),
    ],
    [
      'small/duplicates: distinct pairs merged, of 20',
      hard.filter((pair) => !pair[2] && isMerged(pair)).length,
    ],
    ['small/duplicates: true pairs found, of 20', hard.filter((pair) => pair[2] && isMerged(pair)).length],
    [`STS-B train: of ${rated.length} pairs rated 4.8 or more, those found`, mean(rated.map(isMerged))],
    [`Of ${products.length} products from one shop, those flagged`, membersOf(products).length],
  ];
}

export async function sorting() {
  const model = await load();
  const clinc = JSON.parse(readFileSync(inData('eval/clinc150.json'), 'utf8'));
  const intents = clinc.train.map(([text, label]) => ({ text, label }));
  const left = new Set(
    groupsOf(intents, ({ label }) => label).flatMap(([{ label }], i) => (i % 5 === 0 ? [label] : [])),
  );
  const labelled = (rows) => rows.map(([text, label]) => ({ text, label: left.has(label) ? null : label }));
  const firstOfEach = (examples) => groupsOf(examples, ({ label }) => label).map(([first]) => first);
  printTable(
    ['`classify`', 'Right', '"None" found', 'Calibration error', 'Learning (ms)'],
    [
      ...['assistant', 'support'].flatMap((job) => {
        const { examples, tests } = readJob(job);
        return [
          routingRow(model, job, examples, tests),
          routingRow(model, `${job}, one example a label`, firstOfEach(examples), tests),
        ];
      }),
      routingRow(
        model,
        'CLINC150, 12,000 examples',
        labelled(clinc.train).filter(({ label }) => label),
        labelled(clinc.val),
      ),
    ],
  );
  const { texts } = readJob('survey');
  printTable(
    ['`cluster` of survey', 'Mutual information', 'Themes'],
    [10, undefined].map((count) => {
      const themes = model.cluster(
        texts.map(({ text }) => text),
        { count },
      );
      const pairs = themes.flatMap(({ name, members }) =>
        members.map(({ index }) => [name, texts[index].label]),
      );
      return [
        `count ${count ?? 'chosen'}`,
        fixed(mutualInformation(pairs)),
        themes.map(({ name }) => name).join(', '),
      ];
    }),
  );
  printTable(['`duplicates`', ''], duplicateRows(model, intents));
}
