// The native side beside its Python rivals, and the papers' tables.
import { statSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';

import { inRoot, kenning, run } from '../support/paths.js';
import { prepareRivals } from './rival-files.js';
import {
  benchProgram,
  cached,
  distinctTexts,
  inData,
  inWork,
  printTable,
  python,
  secondsOf,
  tokenFile,
} from './settings.js';

const threads = String(availableParallelism());
const quietly = { stdio: 'ignore' };

export async function skipGram() {
  const [tokens, epochs] = [await tokenFile(), '2'];
  const seconds = Number(run(benchProgram, ['skip-gram', tokens, inWork('kenning.bin'), '--epochs', epochs]));
  const { words, gensimSeconds, scores } = python('rivals.py', [
    'skip_gram',
    tokens,
    inWork('kenning.bin'),
    epochs,
    threads,
    inData('eval'),
  ]);
  printTable(
    ['', 'Kenning', 'gensim'],
    [['words/s', (epochs * words) / seconds, (epochs * words) / gensimSeconds], ...scores],
  );
}

export async function wiki() {
  const dump = await cached('dump.xml', () => {
    const xml = run('bzcat', [inData('mediawiki/enwiki-206-pages.xml.bz2')]);
    const [first, last] = [xml.indexOf('<page>'), xml.lastIndexOf('</mediawiki>')];
    return xml.slice(0, first) + xml.slice(first, last).repeat(12) + xml.slice(last);
  });
  const megabytes = statSync(dump).size / 1e6;
  const ours = secondsOf(() => kenning(['extract', dump], quietly));
  printTable(
    ['', 'Kenning', 'gensim'],
    [['MB/s', megabytes / ours, megabytes / python('rivals.py', ['wiki', dump, threads])]],
  );
}

const recipe = (name) => [
  inData('wikipedia'),
  '--recipe',
  inRoot('models', `${name}.toml`),
  '--memory',
  '8GB',
  '--work-dir',
  inWork('stages'),
];

export function neighbors() {
  const settings = ['--set', 'apt.words=20000', '--set', 'apt.features=200'];
  const ours = Number(
    run(benchProgram, ['neighbors', ...recipe('paper-kober'), ...settings, '-o', inWork('apt')]),
  );
  printTable(
    ['', 'Kenning', 'SciPy'],
    [['seconds', ours, python('rivals.py', ['neighbors', inWork('apt'), threads])]],
  );
}

export async function commandLine() {
  await prepareRivals();
  const texts = await distinctTexts(200_000, 2, 3);
  const [list, pairs] = [inWork('list.txt'), inWork('pairs.tsv')];
  writeFileSync(list, texts.join('\n'));
  writeFileSync(pairs, texts.map((text, i) => `${text}\t${texts.at(i - 1)}`).join('\n'));
  const bestRate = (seconds) => texts.length / Math.min(...Array.from({ length: 5 }, seconds));
  const rate = (...args) =>
    bestRate(() => secondsOf(() => kenning([...args, '--method', 'add', '--threads', '1'], quietly)));
  const rival = bestRate(() => python('rivals.py', ['model2vec', list, inWork('minilm/tokenizer.json')]));
  printTable(
    ['Texts/s on one core', 'Kenning', 'Model2Vec'],
    [
      ['embed, as text', rate('embed', '-i', list), rival],
      ['embed --binary', rate('embed', '-i', list, '--binary'), rival],
      ['similarity --pairs', 2 * rate('similarity', '--pairs', pairs), rival],
    ],
  );
}

function reproduce(paper, ...args) {
  const tables = run(benchProgram, [paper, ...recipe(`paper-${paper}`), '--sets', inData('eval'), ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  console.log(tables);
  return tables;
}

export const kober = () =>
  reproduce('kober', '--wordnet', process.env.KENNING_WORDNET ?? '/usr/share/wordnet');

export const zhao = () => drawRanks(reproduce('zhao'));

/** Figure 3. */
function drawRanks(tables) {
  const rows = [...tables.matchAll(/k = (\d+) \| (\S+) \| (\S+) \| (\S+)/g)].map((match) =>
    match.slice(1).map(Number),
  );
  const [x, y] = [(rank) => 50 + 7 * rank, (score) => Math.round(210 - 250 * score)];
  const series = [
    ['adjective-noun', '#1b5faa'],
    ['noun-noun', '#b85600'],
    ['verb-object', '#1c7548'],
  ].map(
    ([name, colour], i) =>
      `<polyline fill="none" stroke="${colour}" stroke-width="2" points="${rows.map((row) => `${x(row[0])},${y(row[i + 1])}`).join(' ')}"/><text x="${60 + 125 * i}" y="262" fill="${colour}">${name}</text>`,
  );
  const grid = [0, 0.2, 0.4, 0.6].map(
    (score) =>
      `<path d="M50 ${y(score)}H400" stroke="#ddd"/><text x="22" y="${y(score) + 4}">${score.toFixed(1)}</text>`,
  );
  const ticks = rows.map(([rank]) => `<text x="${x(rank)}" y="230" text-anchor="middle">${rank}</text>`);
  const labels = '<text x="10" y="20">Spearman correlation on M&amp;L, by rank k</text>';
  writeFileSync(
    inRoot('docs/tensor-rank.svg'),
    `<svg xmlns="http://www.w3.org/2000/svg" width="430" height="275" font-family="sans-serif" font-size="13">\n<rect width="100%" height="100%" fill="#fff"/>\n${[labels, ...grid, ...ticks, ...series].join('\n')}\n</svg>\n`,
  );
}
