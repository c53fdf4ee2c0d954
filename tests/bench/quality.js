// Kenning and each rival on every evaluation set, all scored by `kenning eval`.
import { writeFileSync } from 'node:fs';

import { kenning } from '../support/paths.js';
import { prepareRivals, read } from './rival-files.js';
import { systems } from './rivals.js';
import { cached, digest, inData, inWork, printTable } from './settings.js';

const ROWS = [
  ['M&L 2010, mean', 'ml2010.txt', 'spearman'],
  ['M&L 2010, pooled', 'ml2010.txt', 'pooled'],
  ['SimLex-999', 'SimLex-999.txt', 'spearman'],
  ['MEN', 'MEN_dataset_natural_form_full', 'spearman'],
  ['STS-B dev', 'sts-dev.csv', 'spearman'],
  ['CLINC150 routing', 'clinc150.json', 'accuracy'],
  ['BiRD dev, Pearson', 'BiRD-dev.txt', 'pearson'],
  ['PPDB dev', 'ppdb_dev.txt', 'spearman'],
  ['WordSim-353 similarity', 'EN-WS-353-SIM.txt', 'spearman'],
  ['WordSim-353 relatedness', 'EN-WS-353-REL.txt', 'spearman'],
  ['SimVerb dev', 'SimVerb-500-dev.txt', 'spearman'],
  ['M&L 2008, pooled', 'ml2008.txt', 'pooled'],
  ['RELPRON dev', 'relpron.dev', 'map'],
  ['Reddy 2011', 'reddy2011.txt', 'spearman'],
  ['Turney 2012', 'turney2012-train.txt', 'accuracy'],
];

export async function quality(names = Object.keys(systems)) {
  await prepareRivals();
  const rows = ROWS.map(([label]) => [label]);
  for (const name of names) {
    let system;
    for (const [i, [, file, measure]] of ROWS.entries()) {
      const texts = kenning(['eval', inData('eval', file), '--list-texts']);
      const embed = async () => {
        system ??= await systems[name](read);
        return Buffer.concat(
          (await system.embedAll(JSON.parse(texts))).map((vector) =>
            Buffer.from(Float32Array.from(vector).buffer),
          ),
        );
      };
      // The rivals do not change, and take minutes.
      if (name === 'kenning') writeFileSync(inWork('vectors/kenning'), await embed());
      const vectors =
        name === 'kenning'
          ? inWork('vectors/kenning')
          : await cached(`vectors/${name}-${digest(texts)}`, embed);
      const report = JSON.parse(
        kenning(['eval', inData('eval', file), '--embeddings', vectors, '--resamples', '0', '--json']),
      );
      rows[i].push(report.scores.all[measure].value.toFixed(3));
    }
  }
  printTable(['Set', ...names], rows);
}
