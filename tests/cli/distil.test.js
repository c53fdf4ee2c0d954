import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { load } from 'kenning';

import { npyOf } from '../support/npy.js';
import { attempt, inRoot, kenning, program, temporaryFolder } from '../support/paths.js';
import { mixedTexts, topicCorpus } from '../support/texts.js';

const cwd = temporaryFolder();
const at = (name) => join(cwd, name);
const set = (...settings) => settings.flatMap((setting) => ['--set', setting]);
const SMALL = set(
  'encoder.dimensions=64',
  'encoder.state=32',
  'encoder.rank=32',
  'encoder.batch=100',
  'encoder.epochs=4',
);
const argumentsFor = (output, ...more) => [
  'build',
  'texts.txt',
  '--teacher',
  'teacher.npy',
  '-o',
  output,
  ...more,
];
const distil = (output, ...more) => {
  kenning(argumentsFor(output, ...more), { cwd });
  return load(at(output));
};

const teacher = await load();
const texts = [...mixedTexts(3000), ...topicCorpus(300).split(/(?<=\.)\s/)].filter(Boolean);
writeFileSync(at('texts.txt'), texts.join('\n'));
writeFileSync(at('teacher.npy'), npyOf(teacher.embedAll(texts)));

/** The share of unseen texts for which `model` and the teacher prefer the same one of two others. */
function agreement(model) {
  const unseen = mixedTexts(900, 2, 3);
  const prefersNext = (judge, text, i) =>
    judge.similarity(text, unseen.at(i - 1)) > judge.similarity(text, unseen.at(i - 2));
  return (
    unseen.filter((text, i) => prefersNext(model, text, i) === prefersNext(teacher, text, i)).length /
    unseen.length
  );
}

test('an encoder learns its teacher and its examples, with the same bytes from one seed on one thread', async () => {
  writeFileSync(at('pairs.csv'), 'text1,text2\n🐴,pony\n⚓,harbor\n');
  const options = [...SMALL, '--examples', 'pairs.csv', '--threads', '1'];
  const model = await distil('one.kenning', ...options, '--work-dir', 'work');
  assert.ok(agreement(model) > 0.75, String(agreement(model)));
  assert.equal(model.rank('🐴', ['harbor', 'pony', 'water'])[0].text, 'pony');
  assert.ok(model.similarity('the dog chases a cat', 'the cat chases a dog') < 0.98);
  await distil('two.kenning', ...options);
  assert.deepEqual(readFileSync(at('two.kenning')), readFileSync(at('one.kenning')));
  assert.match(
    attempt(program, argumentsFor('one.kenning', ...options, '--work-dir', 'work'), { cwd }).stderr,
    /going on from 100%/,
  );
  assert.deepEqual(readFileSync(at('one.kenning')), readFileSync(at('two.kenning')));
});

test("a base's count spaces can stay as they are beside a new encoder", async () => {
  const file = inRoot('tests/fixtures/format-1/tiny.kenning');
  const options = [...SMALL, '--base', file, '--size', '400kB', ...set('base.count_spaces=true')];
  const [base, model] = [
    await load(file),
    await distil('spaces.kenning', ...options, ...set('base.fixed_words=100')),
  ];
  for (const method of ['apt-union', 'window-multiply'])
    assert.equal(
      model.similarity('small dog', 'big cat', { method }),
      base.similarity('small dog', 'big cat', { method }),
    );
  assert.ok(model.info.bytes < 420_000 && agreement(model) > 0.7);
  assert.match(
    attempt(program, argumentsFor('spaces.kenning', ...options), { cwd }).stderr,
    /base\.fixed_words must cover/,
  );
});

test('without the parser, only what needs it is refused', async () => {
  const model = await distil('bare.kenning', ...SMALL, ...set('parser=false'));
  assert.deepEqual(model.info.methods, ['auto', 'add', 'multiply']);
  assert.ok(model.info.bytes < 300_000 && agreement(model) > 0.75);
});

test('a base with an encoder learns on, and keeps its general English', async () => {
  const model = await distil('further.kenning', '--base', 'en', ...set('encoder.epochs=2'));
  for (const pair of [
    ['win battle', 'fight war'],
    ['red tape', 'bureaucracy'],
    ['the shop is not open', 'the shop is closed'],
  ])
    assert.ok(Math.abs(model.similarity(...pair) - teacher.similarity(...pair)) < 0.08, pair[0]);
});

test('input that cannot be used is refused before any work, with advice', () => {
  writeFileSync(at('short.npy'), npyOf(teacher.embedAll(['a', 'b'])));
  for (const [advice, ...args] of [
    [/short\.npy has 2 rows, and texts\.txt has \d+ texts/, 'texts.txt', '--teacher', 'short.npy'],
    [/numpy\.save/, 'texts.txt', '--teacher', 'texts.txt'],
    [/in one file/, '.', '--teacher', 'teacher.npy'],
    [/a multiple of 64/, 'texts.txt', '--teacher', 'teacher.npy', ...set('encoder.dimensions=100')],
    [/no longer used/, 'texts.txt', '--teacher', 'teacher.npy', ...set('blend.observed=1')],
    [/needs --teacher, or a base/, 'texts.txt', '--examples', 'texts.txt'],
  ]) {
    const { stderr } = attempt(program, ['build', ...args, '-o', 'refused.kenning'], { cwd });
    assert.match(stderr, advice);
    assert.doesNotMatch(stderr, /^parse$/m);
  }
});
