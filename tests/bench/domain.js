// Adapts the bundled model to the Free On-line Dictionary of Computing, from Debian's dict-foldoc.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

import { load } from '../../dist/node.js';
import { inRoot, kenning } from '../support/paths.js';
import { inData, inWork, printTable, secondsOf } from './settings.js';

function readEntries() {
  const text = gunzipSync(
    readFileSync(process.env.KENNING_FOLDOC ?? '/usr/share/dictd/foldoc.dict.dz'),
  ).toString();
  return text
    .split(/\n\n(?=\S)/)
    .map((entry) => {
      const [names, ...paragraphs] = entry.split('\n\n');
      const clean = (paragraph) =>
        paragraph
          .replace(/<[a-z, ]+>|\((https?|ftp):[^)]*\)|[{}]/g, '')
          .replace(/\s+/g, ' ')
          .trim();
      return { term: names.split('\n')[0], paragraphs: paragraphs.map(clean) };
    })
    .filter(({ paragraphs }) => paragraphs[0]);
}

/** The task: find a held-out term's definition among all the held-out ones, from which the terms are removed. */
export async function domain() {
  const entries = readEntries();
  const heldOut = entries
    .filter((_, i) => i % 10 === 0)
    .filter(({ paragraphs }) => paragraphs[0].length > 60);
  writeFileSync(
    inWork('foldoc.txt'),
    entries
      .filter((_, i) => i % 10 !== 0)
      .map(({ term, paragraphs }) => `${term}: ${paragraphs.join('\n')}\n`)
      .join(''),
  );
  rmSync(inWork('foldoc.kenning-work'), { recursive: true, force: true });
  const seconds = secondsOf(() =>
    console.log(kenning(['build', inWork('foldoc.txt'), '--base', 'en', '-o', inWork('foldoc.kenning')])),
  );
  const rows = [];
  for (const [name, file] of [
    ['en', inRoot('models/en.kenning')],
    [`adapted in ${seconds.toFixed(0)} s`, inWork('foldoc.kenning')],
  ]) {
    const model = await load(file);
    const index = model.createIndex(
      heldOut.map(({ term, paragraphs }) => paragraphs[0].toLowerCase().replaceAll(term.toLowerCase(), ' ')),
    );
    const ranks = heldOut.map(
      ({ term }, i) =>
        1 + index.search(term, { by: 'meaning', limit: Infinity }).findIndex((match) => match.index === i),
    );
    const general = JSON.parse(
      kenning(['eval', inData('eval/ml2010.txt'), '-m', file, '--json', '--resamples', '0']),
    ).scores.all.spearman.value;
    const near = (word) =>
      model
        .neighbors(word, { limit: 3 })
        .map(({ text }) => text)
        .join(', ');
    rows.push([
      name,
      ranks.reduce((sum, rank) => sum + 1 / rank, 0) / ranks.length,
      general,
      ...['mouse', 'bus', 'prolog', 'mutex'].map(near),
    ]);
  }
  printTable(
    ['Model', `Mean 1/rank of ${heldOut.length}`, 'M&L mean', 'mouse', 'bus', 'prolog', 'mutex'],
    rows,
  );
}
