// Writes texts.txt, examples.tsv and words.txt, which the bundled encoders learn from, in the current folder. The
// same sources give the same files. ../README.md says what FOLDER holds.
//
// usage: node draw-lessons.js FOLDER
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Thousands of whole lines, and of runs of words cut from lines. */
const SOURCES = {
  apps: [3, 3],
  assistant: [30, 25],
  commonvoice: [20, 10],
  comve: [35, 25],
  debian: [40, 30],
  disflqa: [5, 3],
  glosses: [90, 30],
  goemotions: [20, 15],
  interfaces: [16, 15],
  issues: [23, 25],
  manuals: [30, 35],
  medquad: [15, 5],
  multidogo: [25, 15],
  pcparts: [10, 5],
  phrases: [30, 0],
  questions: [30, 15],
  sgd: [40, 20],
  simple: [50, 70],
  simplequestions: [15, 10],
  snli: [13, 6],
  stackexchange: [36, 30],
  star: [20, 12],
  sugarcrepe: [8, 5],
  tatoeba: [90, 30],
  titles: [140, 0],
  tldr: [25, 15],
  trivia: [10, 10],
  ui: [13, 12],
  wikianswers: [25, 15],
  wiktionary: [50, 40],
  wordnet: [110, 30],
  words: [120, 0],
};

/** For each table of pairs: the labels to take, and how many times. A dictionary's rare words are left out. */
const PAIRS = {
  emoji: { labels: ['name', 'keyword'], times: 3 },
  stackexchange: { labels: ['paraphrase'], times: 3 },
  tatoeba: { labels: ['paraphrase'], times: 3 },
  ui: { labels: ['title-summary'], times: 3 },
  wiktionary: { labels: ['definition'], times: 1, isDictionary: true },
  wordnet: { labels: ['synonym', 'definition'], times: 1, isDictionary: true },
};
const TIMES_OF_WRITTEN_PAIR = 40;
const EVERYDAY_WORDS = 50_000;
const RANK_OF_NEW_WORDS = 15_000;
const MOST_WORDS = 24;
const RUN_LENGTHS = [2, 2, 2, 3, 3, 4, 5];

let state = 1;
const below = (limit) => Math.floor(((state = (state * 48271) % 2147483647) / 2147483647) * limit);

function shuffled(items) {
  for (let i = items.length - 1; i > 0; i--) {
    const j = below(i + 1);
    [items[i], items[j]] = [items[j], items[i]];
  }
  return items;
}

function runOf(line) {
  const words = line.split(' ');
  const length = RUN_LENGTHS[below(RUN_LENGTHS.length)];
  const start = below(Math.max(1, words.length - length + 1));
  return words
    .slice(start, start + length)
    .join(' ')
    .replace(/[.,;:?!]+$/, '');
}

const linesOf = (path) => readFileSync(path, 'utf8').split('\n');
const keyOf = (text) => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ');

const writeLines = (path, lines) => writeFileSync(path, `${lines.join('\n')}\n`);
const keyOfPair = (pair) =>
  pair
    .map((text) => keyOf(text).replaceAll(' ', ''))
    .sort()
    .join();
const groupsIn = (name) =>
  linesOf(new URL(name, import.meta.url))
    .filter((line) => /^[^#]/.test(line))
    .map((line) => line.split(' | '));

const inFolder = (name) => linesOf(join(process.argv[2], name));
// A single word is no one's test, and the vocabulary needs them all.
const excluded = new Set(
  inFolder('excluded.txt')
    .map(keyOf)
    .filter((key) => key.includes(' ')),
);
const excludedPairs = new Set(inFolder('excluded.tsv').map((line) => keyOfPair(line.split('\t'))));
const newWords = groupsIn('new-words.txt');
const written = [...newWords, ...groupsIn('paraphrases.txt')].map((group) =>
  group.filter((text) => !excluded.has(keyOf(text))),
);
const seen = new Set(['', ...excluded]);
const texts = [];

function take(candidates, thousands) {
  const end = texts.length + 1000 * thousands;
  for (const text of candidates) {
    if (texts.length === end) return;
    if (text.split(' ').length > MOST_WORDS || seen.has(keyOf(text))) continue;
    seen.add(keyOf(text));
    texts.push(text);
  }
}

for (const [name, [whole, runs]] of Object.entries(SOURCES)) {
  const lines = shuffled(inFolder(`texts/${name}.txt`).map((line) => line.replace(/\s+/g, ' ').trim()));
  take(lines, whole);
  take([...lines.reverse(), ...lines].map(runOf), runs);
}
shuffled(texts);
take(written.flat(), Infinity);
writeLines('texts.txt', texts);

const words = inFolder('wordfreq.txt').filter(Boolean);
writeLines('words.txt', [
  ...new Set(words.toSpliced(RANK_OF_NEW_WORDS, 0, ...newWords.map(([word]) => word))),
]);

const everyday = new Set(words.slice(0, EVERYDAY_WORDS));
const isEveryday = (text) =>
  keyOf(text)
    .split(' ')
    .every((word) => everyday.has(word));
const repeated = (pairs, times) => pairs.flatMap((pair) => Array(times).fill(pair));
const drawn = Object.entries(PAIRS).flatMap(([name, { labels, times, isDictionary }]) =>
  repeated(
    inFolder(`pairs/${name}.tsv`)
      .map((line) => line.split('\t'))
      .filter(
        ([a, b, label]) =>
          labels.includes(label) && !`${a}${b}`.includes('"') && (!isDictionary || isEveryday(`${a} ${b}`)),
      )
      .map(([a, b]) => [a, b]),
    times,
  ),
);
const writtenPairs = written.flatMap((group) =>
  group.flatMap((a, i) => group.slice(i + 1).map((b) => [a, b])),
);
const examples = [...drawn, ...repeated(writtenPairs, TIMES_OF_WRITTEN_PAIR)].filter(
  (pair) => !excludedPairs.has(keyOfPair(pair)),
);
writeLines('examples.tsv', ['text1\ttext2', ...shuffled(examples).map((pair) => pair.join('\t'))]);
