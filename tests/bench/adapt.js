// What each way of adapting the bundled model gains, and what it costs elsewhere. No such model ships.
import { readFileSync, statSync, writeFileSync } from 'node:fs';

import { npyOf } from '../support/npy.js';
import { kenning } from '../support/paths.js';
import { JOBS } from './jobs.js';
import { prepareRivals, read } from './rival-files.js';
import { systems } from './rivals.js';
import { cached, inData, inWork, printTable, secondsOf } from './settings.js';

const fileOf = (job) => inData('jobs', `${job}.json`);
const adapted = () => inWork('adapted.kenning');

function scoreOf(model, job) {
  const { scores } = JSON.parse(kenning(['eval', fileOf(job), '-m', model, '--resamples', '0', '--json']));
  return Object.values(scores.all)[0].value;
}

const scoresOf = (model) =>
  Object.fromEntries([...JOBS, 'negation'].map((job) => [job, scoreOf(model, job)]));
const meanOf = (scores) => JOBS.reduce((sum, job) => sum + scores[job], 0) / JOBS.length;

export async function adapt() {
  const before = scoresOf('en');
  const row = (name, job, ...args) => {
    const seconds = secondsOf(() => kenning(['build', ...args, '--base', 'en', '-o', adapted()]));
    const after = scoresOf(adapted());
    const figures = [
      before[job],
      after[job],
      meanOf(after) - meanOf(before),
      after.negation - before.negation,
    ];
    return [
      name,
      job,
      ...figures.map((figure) => figure.toFixed(3)),
      seconds,
      (statSync(adapted()).size / 1e6).toFixed(2),
    ];
  };
  const write = (name, content) => (writeFileSync(inWork(name), content), inWork(name));
  const rows = JOBS.map((job) =>
    row('its own texts', job, write('own.json', kenning(['eval', fileOf(job), '--list-texts']))),
  );

  // The job's tests are no part of what is learned from.
  const tested = new Set(JSON.parse(readFileSync(fileOf('assistant'), 'utf8')).tests.map(({ text }) => text));
  const lines = JSON.parse(readFileSync(inData('eval/clinc150.json'), 'utf8')).train.filter(
    ([text]) => !tested.has(text),
  );
  const file = write('clinc.jsonl', lines.map(([text, label]) => JSON.stringify({ text, label })).join('\n'));
  await prepareRivals();
  const teacher = await cached('clinc.npy', async () =>
    npyOf(await (await systems.minilm(read)).embedAll(lines.map(([text]) => text))),
  );
  rows.push(
    row('CLINC150', 'assistant', file),
    row('CLINC150, taught by MiniLM', 'assistant', file, '--teacher', teacher),
    row('CLINC150, with labels', 'assistant', '--examples', file),
  );
  printTable(
    ['Adapted to', 'Job', 'Before', 'After', "Change in the jobs' mean", 'in negation', 'Seconds', 'MB'],
    rows,
  );
}
