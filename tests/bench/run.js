import { adapt } from './adapt.js';
import { finding, sorting } from './calls-at-work.js';
import { jobs } from './jobs.js';
import { quality } from './quality.js';
import { calls, lengths, million, scale, templates } from './scale.js';
import { match, search, size, speed, vectors } from './speed.js';
import { commandLine, kober, neighbors, skipGram, wiki, zhao } from './training.js';

const benchmarks = {
  size,
  jobs,
  finding,
  sorting,
  quality,
  speed,
  search,
  vectors,
  match,
  calls,
  scale,
  million,
  templates,
  lengths,
  'command-line': commandLine,
  'skip-gram': skipGram,
  wiki,
  neighbors,
  adapt,
  kober,
  zhao,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : ['size', 'jobs', 'quality', 'speed'];
if (!names.every((name) => Object.hasOwn(benchmarks, name))) {
  console.error(`usage: ./dev bench [${Object.keys(benchmarks).join(' | ')}]...`);
  process.exit(2);
}
for (const name of names) {
  console.log(`## ${name}\n`);
  await benchmarks[name]();
}
