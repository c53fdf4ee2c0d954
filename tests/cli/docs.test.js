// Runs the `kenning` commands of the README and the guide to building, on small files with the names that they use.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { load } from 'kenning';

import { examplesIn, program, run, temporaryFolder } from '../support/paths.js';
import { topicCorpus } from '../support/texts.js';

/** Runs the commands that match, and gives the folder that they ran in. */
function runExamples(page, wanted, files) {
  const cwd = temporaryFolder();
  mkdirSync(join(cwd, 'tickets'));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  const commands = examplesIn(page, 'sh').flatMap((block) => [
    ...block.matchAll(/^\s*(?:build\/bin\/)?kenning (.*)/gm),
  ]);
  for (const [, command] of commands.filter(([line]) => wanted.test(line)))
    run('bash', ['-c', `"$0" ${command}`, program], { cwd });
  return cwd;
}

const corpus = topicCorpus(100).replaceAll('pony', 'zorp');
const knowsZorp = async (file) => (await load(file)).analyze('zorp').tokens[0].known;

test("the README's commands make a model of a folder", async () => {
  const cwd = runExamples('README.md', /./, { 'tickets/a.txt': corpus });
  assert.ok(await knowsZorp(join(cwd, 'tickets.kenning')));
});

test("the guide's steps make a small model of a table's column", async () => {
  const cwd = runExamples('docs/building.md', /tickets/, {
    'tickets/a.csv': `id,body\n${corpus.replace(/^(?=.)/gm, '1,')}`,
    'product-names.txt': 'Zorp\n',
  });
  assert.ok(await knowsZorp(join(cwd, 'small.kenning')));
});
