import assert from 'node:assert/strict';
import {
  chmodSync,
  copyFileSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { attempt, inRoot, kenning, program, temporaryFolder } from '../support/paths.js';
import { topicCorpus } from '../support/texts.js';

const tiny = inRoot('tests/fixtures/format-1/tiny.kenning');

function folderWith(files) {
  const cwd = temporaryFolder();
  const at = (name) => join(cwd, name);
  for (const [name, content] of Object.entries(files)) writeFileSync(at(name), content);
  return { cwd, at, read: (name) => readFileSync(at(name), 'utf8') };
}

test('a replaced file keeps its permissions', () => {
  const { cwd, at, read } = folderWith({ 'out.txt': 'old' });
  for (const mode of [0o600, 0o664]) {
    chmodSync(at('out.txt'), mode);
    kenning(['export', '-m', tiny, '-o', 'out.txt'], { cwd });
    assert.equal(statSync(at('out.txt')).mode & 0o777, mode);
  }
  assert.match(read('out.txt'), /^dog /m);
});

test('an output is written through a link, and no other file is touched', () => {
  const { cwd, at, read } = folderWith({ 'real.txt': 'old', 'real.txt.partial': 'mine' });
  symlinkSync('real.txt', at('link.txt'));
  kenning(['export', '-m', tiny, '-o', 'link.txt'], { cwd });
  assert.ok(lstatSync(at('link.txt')).isSymbolicLink());
  assert.match(read('real.txt'), /^dog /m);
  kenning(['export', '-m', tiny, '-o', 'real.txt'], { cwd });
  assert.equal(read('real.txt.partial'), 'mine');
  assert.deepEqual(readdirSync(cwd).sort(), ['link.txt', 'real.txt', 'real.txt.partial']);
});

test('a recipe or a base is replaced only by its own kind, and the work folder is private', () => {
  const { cwd, at, read } = folderWith({ 'corpus.txt': topicCorpus(100), 'recipe.toml': 'name = "mine"' });
  copyFileSync(tiny, at('base.kenning'));
  const build = ['build', 'corpus.txt', '--base', 'base.kenning', '--recipe', 'recipe.toml', '--size', '1MB'];
  for (const output of [['recipe.toml'], ['base.kenning', '--list-words']]) {
    const before = read(output[0]);
    assert.match(attempt(program, [...build, '-o', ...output], { cwd }).stderr, /is an input/);
    assert.equal(read(output[0]), before);
  }
  kenning([...build, '-o', 'base.kenning', '--work-dir', 'work'], { cwd });
  assert.match(kenning(['info', '-m', 'base.kenning'], { cwd }), /^name: mine/);
  assert.equal(statSync(at('work')).mode & 0o777, 0o700);
});
