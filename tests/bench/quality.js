// Kenning and each rival on every evaluation set, all scored by `kenning eval`.
import { prepareRivals } from './rival-files.js';
import { scorerFor } from './scoring.js';
import { inData, printTable } from './settings.js';
import { inChromium } from './speed.js';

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

export async function quality() {
  await prepareRivals();
  const names = ['kenning', 'kenning-mini', 'minilm', 'use', 'wink', 'sum', 'letters'];
  const rows = ROWS.map(([label]) => [label]);
  await inChromium(async (call) => {
    for (const name of names) {
      const score = scorerFor(name, call);
      for (const [i, [, file, measure]] of ROWS.entries())
        rows[i].push((await score(inData('eval', file)))[measure].value.toFixed(3));
    }
  });
  printTable(['Set', ...names], rows);
}
