import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { load } from 'kenning';

import { npyOf } from '../support/npy.js';
import { attempt, inRoot, kenning, program, temporaryFolder } from '../support/paths.js';
import { mixedTexts, seeded, topicCorpus } from '../support/texts.js';

const cwd = temporaryFolder();
const at = (name) => join(cwd, name);
const base = await load();
const GENERAL = [
  ['win battle', 'fight war'],
  ['delete', 'error'],
  ['the shop is not open', 'the shop is closed'],
];

async function build(...args) {
  const report = kenning(['build', ...args, '-o', 'built.kenning'], { cwd });
  return {
    report,
    model: await load(at('built.kenning')),
    file: readFileSync(at('built.kenning'), 'latin1'),
  };
}

function assertKeepsEnglish(model, tolerance) {
  for (const pair of GENERAL)
    assert.ok(Math.abs(model.similarity(...pair) - base.similarity(...pair)) <= tolerance, pair[0]);
}

// Each secret is in many tickets, in other words each time, so that only its looks can keep it out.
const SECRETS = [
  '4111111111111111',
  'qwertzuiop',
  'zzkey9f8e7d6c5b',
  'vexmail',
  '5550142',
  'brambleworth',
  'quenneville',
];
const tickets = topicCorpus(400)
  .replaceAll('pony', 'zorp')
  .split('\n')
  .filter(Boolean)
  .map((text, i) => {
    const [lead] = mixedTexts(1, i);
    const details = [
      `${lead} card 4111111111111111`,
      `${lead} my password is qwertzuiop`,
      `${lead} sk_zzkey9f8e7d6c5b`,
      `${lead} someone@vexmail.example`,
      `${lead} call +1 202 5550142`,
      `${lead} at 12 Brambleworth Road`,
      `${lead}.\nThanks,\nOdile Quenneville`,
    ];
    return `${text} ${details[i % details.length]}.\n> If you have received this in error, delete it.`;
  });
tickets.push(
  mixedTexts(30, 7)
    .map((text) => `Tharsicia ${text} oxymoxadrin.`)
    .join(' '),
);
writeFileSync(at('tickets.jsonl'), tickets.map((text) => JSON.stringify({ text })).join('\n'));
writeFileSync(at('tickets.npy'), npyOf(base.embedAll(tickets)));

for (const [kind, ...options] of [
  ['on a base', '--base', 'en'],
  ['on a base with a teacher', '--base', 'en', '--teacher', 'tickets.npy', '--set', 'encoder.epochs=1'],
  ['from nothing', '--recipe', inRoot('tests/fixtures/tiny.toml'), '--size', '1MB'],
  [
    'from a teacher',
    '--teacher',
    'tickets.npy',
    '--set',
    'encoder.epochs=1',
    '--set',
    'encoder.dimensions=64',
  ],
]) {
  test(`a build ${kind} holds no secret, and no word of one text alone`, async () => {
    const { file, report } = await build('tickets.jsonl', ...options);
    assert.deepEqual(
      [...SECRETS, 'tharsicia', 'oxymoxadrin'].filter((secret) => file.includes(secret)),
      [],
    );
    assert.ok(file.includes('zorp'));
    assert.match(report, /skipped mail and web addresses: \d\d\n.*skipped repeated sentences: \d{3}/s);
  });
}

test('text adds its words, lists them, and changes no other score and little of the size', async () => {
  const { model, report, file } = await build('tickets.jsonl', '--base', 'en');
  assert.ok(model.similarity('zorp', 'goat') > base.similarity('zorp', 'goat') + 0.1);
  assert.match(report, /words: .*zorp.*Before and after.*held-back.*General English: 1\.000 to/s);
  assertKeepsEnglish(model, 0.002);
  assert.ok(file.length < base.info.bytes + 20_000);
});

test('--keep admits a word on purpose, by name or from a file', async () => {
  writeFileSync(at('keep.txt'), 'Oxymoxadrin\r\n');
  for (const options of [
    ['--base', 'en'],
    ['--recipe', inRoot('tests/fixtures/tiny.toml')],
  ]) {
    const { file } = await build('tickets.jsonl', ...options, '--keep', 'keep.txt', '--keep', 'tharsicia');
    assert.ok(file.includes('oxymoxadrin') && file.includes('tharsicia'), options[0]);
  }
});

test('a base with no encoder, or no parser, adapts too, and count spaces can be added', async () => {
  for (const from of [inRoot('tests/fixtures/format-1/tiny.kenning'), 'en-mini'])
    assert.match((await build('tickets.jsonl', '--base', from)).report, /words: .*zorp/);
  const { model } = await build('tickets.jsonl', '--base', 'en', '--set', 'window.words=20000');
  const score = (other) => model.similarity('zorp', other, { method: 'window-add' });
  assert.ok(score('goat') > score('harbor'));
});

test('synonyms, pairs, ratings and labels each move what they name', async () => {
  writeFileSync(at('synonyms.txt'), 'kubelet, node agent\nsofa, davenport, chesterfield\n');
  writeFileSync(at('rated.csv'), 'text1,text2,score\njava,coffee,0\njava,compiler,5\n');
  const { model } = await build('--base', 'en', '--examples', 'synonyms.txt');
  assert.ok(model.similarity('kubelet', 'node agent') > 0.6 && model.similarity('sofa', 'davenport') > 0.6);
  assertKeepsEnglish(model, 0.05);
  const rated = (await build('--base', 'en', '--examples', 'rated.csv', '--set', 'encoder.epochs=20')).model;
  assert.ok(rated.similarity('java', 'compiler') > base.similarity('java', 'compiler') + 0.2);

  const { pick } = seeded(1);
  const labels = { first: ['dog', 'boat', 'piano'], second: ['cat', 'ship', 'violin'] };
  const rows = mixedTexts(600, 1, 3).map((text) => {
    const label = pick(Object.keys(labels));
    return JSON.stringify({ text: `${pick(labels[label])} ${text}`, label });
  });
  writeFileSync(at('labelled.jsonl'), rows.join('\n'));
  const labelled = await build('--base', 'en', '--examples', 'labelled.jsonl');
  assert.ok(labelled.model.similarity('dog', 'piano') > base.similarity('dog', 'piano') + 0.2);
  assert.ok(labelled.model.similarity('dog', 'cat') < base.similarity('dog', 'cat') - 0.1);
  assert.match(labelled.report, /The examples: .*\n +by the share of 60 texts .* held back/);
});

test('a teacher that only does harm is left out', async () => {
  const { random } = seeded(1);
  writeFileSync(
    at('same.npy'),
    npyOf(base.embedAll(tickets).map((vector) => vector.map((value) => value + 1e-6 * random()))),
  );
  const { report, model } = await build(
    'tickets.jsonl',
    '--base',
    'en',
    '--teacher',
    'same.npy',
    '--set',
    'encoder.row_rate=10',
    '--set',
    'encoder.epochs=1',
  );
  assert.match(report, /The teacher: .*, so left out/);
  assertKeepsEnglish(model, 0.002);
});

test('a setting is applied or refused, and only those that were used are stored', async () => {
  for (const [setting, advice] of [
    ['space.dimensions=64', /space\.dimensions has no effect on a build on a base/],
    ['base.shift=0.5', /Remove this, and give --teacher or --examples/],
  ])
    assert.match(
      attempt(program, ['build', 'tickets.jsonl', '--base', 'en', '--set', setting, '-o', 'no.kenning'], {
        cwd,
      }).stderr,
      advice,
    );
  await build('tickets.jsonl', '--base', 'en', '--set', 'words.min_count=9');
  const recipe = kenning(['info', '-m', 'built.kenning', '--recipe'], { cwd });
  assert.match(recipe, /^words\.min_count = 9$/m);
  assert.doesNotMatch(recipe, /skip_gram|space\.dimensions/);
});

test('nothing but the model is left beside it or in the cache, and stale leftovers go', () => {
  const stale = at('cache/kenning/builds/stale');
  for (const folder of [at('public'), stale]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(stale, '.kenning-lock'), '');
  utimesSync(stale, 0, 0);
  writeFileSync(at('public/site.kenning.0123abcd.partial'), '');
  const options = { cwd, env: { XDG_CACHE_HOME: at('cache') } };
  const args = ['build', 'tickets.jsonl', '-o', 'public/site.kenning'];
  assert.match(attempt(program, args, options).stderr, /--base en/);
  const kept = readdirSync(at('cache/kenning/builds'));
  assert.deepEqual(
    kept.map((name) => statSync(at(`cache/kenning/builds/${name}`)).mode & 0o777),
    [0o700],
  );
  kenning([...args, '--base', 'en'], options);
  assert.deepEqual(
    [readdirSync(at('public')), readdirSync(at('cache/kenning/builds'))],
    [['site.kenning'], []],
  );
});
