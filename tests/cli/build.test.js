import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';

import { load } from 'kenning';

import { attempt, inRoot, kenning, program, run, temporaryFolder } from '../support/paths.js';
import { topicCorpus } from '../support/texts.js';

const cwd = temporaryFolder();
const at = (name) => join(cwd, name);
const read = (name) => readFileSync(at(name));
const set = (...settings) => settings.flatMap((setting) => ['--set', setting]);
const buildArguments = (output, ...more) => [
  'build',
  '--recipe',
  inRoot('tests/fixtures/tiny.toml'),
  '--size',
  '1MB',
  '--threads',
  '1',
  '-o',
  output,
  ...more,
];
const build = (output, ...more) => kenning(buildArguments(output, ...more), { cwd });
const failureOf = (args, options) => attempt(program, args, { cwd, ...options });

const corpus = topicCorpus(1500);
writeFileSync(at('corpus.txt'), corpus);
const report = build('first.kenning', 'corpus.txt');

test('a model learns its corpus, and the build ends with a report', async () => {
  const model = await load(at('first.kenning'));
  // With two topics all vectors lie near one axis, and a product loses which end.
  for (const method of model.info.methods.filter((name) => name !== 'multiply')) {
    assert.ok(
      model.similarity('small dog', 'big cat', { method }) >
        model.similarity('small dog', 'wooden boat', { method }),
      method,
    );
  }
  assert.match(
    report,
    /Coverage.*cover 100\.0%.*Phrases.*noun-noun.*Neighbours.*Size.*DENSE.*Time.*skip-gram/s,
  );
});

test('one seed on one thread gives the same bytes, however the text arrives', () => {
  mkdirSync(at('folder'));
  writeFileSync(at('folder/a.txt.gz'), gzipSync(`\ufeff${corpus.replaceAll('\n', '\r\n')}`));
  writeFileSync(at('folder/picture.png'), Buffer.from([137, 80, 0, 0]));
  assert.match(build('folder.kenning', 'folder'), /skipped binary files: 1/);
  assert.deepEqual(read('folder.kenning'), read('first.kenning'));
  for (const compress of ['bzip2', 'xz', 'zstd']) {
    // Two streams, as in Wikipedia's multistream dumps.
    const input = Buffer.concat(
      [corpus.slice(0, 999), corpus.slice(999)].map((part) =>
        run(compress, ['-c'], { input: Buffer.from(part), encoding: null }),
      ),
    );
    kenning(buildArguments('piped.kenning', '-'), { cwd, input });
    assert.deepEqual(read('piped.kenning'), read('first.kenning'), compress);
    assert.match(failureOf(['extract', '-'], { input: input.subarray(0, -40) }).stderr, /cut off/);
  }
  build('seeded.kenning', 'corpus.txt', '--seed', '2');
  assert.notDeepEqual(read('seeded.kenning'), read('first.kenning'));
});

test('a late change reruns only late stages, and changed input is noticed', () => {
  writeFileSync(at('changing.txt'), corpus);
  const rebuild = (...more) => build('stages.kenning', 'changing.txt', '--work-dir', 'stages', ...more);
  rebuild();
  assert.match(rebuild(...set('tensors.rank=3')), /parse +reused.*inference +reused\n +tensors +\d/s);
  writeFileSync(at('changing.txt'), corpus.replace('dog', 'cat'));
  assert.doesNotMatch(rebuild(), /reused/);
});

for (const [stage, file] of [
  ['parsing', /^parse.*partial$/],
  ['training', /^checkpoint.*stage$/],
]) {
  test(`a build that is killed while ${stage} leaves the old model, and resumes to the same bytes`, async () => {
    writeFileSync(at('long.txt'), topicCorpus(8000));
    const [output, work, epochs] = [`${stage}.kenning`, at(`${stage}-work`), set('skip_gram.epochs=12')];
    build('unbroken.kenning', 'long.txt', ...epochs);
    writeFileSync(at(output), 'old');
    const child = spawn(program, buildArguments(output, 'long.txt', ...epochs, '--work-dir', work), {
      cwd,
      stdio: 'ignore',
    });
    const begun = () =>
      existsSync(work) &&
      readdirSync(work).some(
        (name) => file.test(name) && statSync(join(work, name), { throwIfNoEntry: false })?.size > 0,
      );
    while (!begun() && child.exitCode === null) await setImmediate();
    child.kill('SIGKILL');
    assert.deepEqual([(await once(child, 'exit'))[1], String(read(output))], ['SIGKILL', 'old']);
    build(output, 'long.txt', ...epochs, '--work-dir', work);
    assert.deepEqual(read(output), read('unbroken.kenning'));
  });
}

test('a failure gives advice, and leaves the old model', () => {
  writeFileSync(at('kept.kenning'), 'old');
  writeFileSync(at('empty.txt'), '\n');
  const cases = [
    [/Lower skip_gram\.rate/, 'corpus.txt', ...set('skip_gram.rate=1000')],
    [/--base en/, 'corpus.txt', ...set('words.min_corpus=2000000')],
    [/no words/, 'empty.txt'],
    [/Did you mean tensors\.rank/, 'corpus.txt', ...set('tensor.rank=3')],
    [
      /^kenning: these settings need about \d+ MB/,
      'corpus.txt',
      '--memory',
      '200MB',
      ...set('tensors.form=sliced', 'tensors.rank=1000', 'space.dimensions=500'),
    ],
    [/is an input/, 'kept.kenning'],
    [/is an input/, 'corpus.txt', '--phrases', 'kept.kenning'],
  ];
  for (const [advice, ...args] of cases)
    assert.match(failureOf(buildArguments('kept.kenning', ...args)).stderr, advice);
  const fullDisk = attempt(
    'bash',
    ['-c', 'ulimit -f 500; exec "$@"', 'bash', program, ...buildArguments('kept.kenning', 'corpus.txt')],
    { cwd },
  );
  assert.match(fullDisk.stderr, /cannot write/);
  assert.equal(String(read('kept.kenning')), 'old');
});

test('CoNLL-U from another parser, a new analyzer and a phrase list all build', async () => {
  writeFileSync(at('parsed.conllu'), kenning(['analyze', '-i', at('corpus.txt')]));
  kenning([
    'train-analyzer',
    inRoot('tests/fixtures/tiny.conllu'),
    '--hidden',
    '16',
    '--epochs',
    '150',
    '-o',
    at('tiny.analyzer'),
  ]);
  assert.match(
    kenning(['analyze', '-m', at('tiny.analyzer'), '--score', inRoot('tests/fixtures/tiny.conllu')]),
    /UPOS 100\.00 {2}lemmas 100\.00 {2}UAS 100\.00/,
  );
  writeFileSync(at('phrases.txt'), 'furry pony\n');
  build(
    'parsed.kenning',
    'parsed.conllu',
    '--analyzer',
    'tiny.analyzer',
    '--phrases',
    'phrases.txt',
    ...set('phrases.min_count=100000'),
  );
  const model = await load(at('parsed.kenning'));
  assert.ok(model.info.phrases >= 1 && model.info.phrases <= 3);
  assert.ok(model.neighbors('tame horse', { limit: 100 }).some(({ text }) => text === 'furry pony'));
});

test('the paper recipe, each dense retrieval and online inference build', async () => {
  const paper = set(
    'tensors.as_published=true',
    'tensors.form=sliced',
    'tensors.rate=0.01',
    'phrases.source=anchors-full-text',
    'skip_gram.replace_phrases=true',
  );
  for (const settings of [
    paper,
    set('inference.retrieval=apt', 'apt.order=3'),
    set('inference.retrieval=density', 'inference.online=true', 'apt.online_neighbors=3'),
  ]) {
    build('variant.kenning', 'corpus.txt', ...settings);
    const model = await load(at('variant.kenning'));
    // Where phrases take their words' places, no word of this corpus is left to learn a dense vector.
    assert.ok(model.info.types.includes('noun-noun'));
    for (const method of settings === paper ? ['apt-union'] : ['tim', 'apt-union'])
      assert.ok(
        model.similarity('farm dog', 'barn cat', { method }) >
          model.similarity('farm dog', 'river boat', { method }),
      );
  }
});

test('tune writes a recipe that build reads', () => {
  writeFileSync(
    at('dev.tsv'),
    'small dog\tbig cat\t6\nsmall dog\twet boat\t1\nold ship\twet boat\t5\nwild goat\tsalty dock\t2\n',
  );
  kenning(
    [
      'tune',
      'corpus.txt',
      '--recipe',
      inRoot('tests/fixtures/tiny.toml'),
      '--dev',
      'dev.tsv',
      '--shifts',
      '1,1000',
      '--windows',
      '2',
      '--neighbors',
      '0,5',
      '-o',
      'tuned.toml',
    ],
    { cwd },
  );
  assert.match(String(read('tuned.toml')), /^apt\.shift = 1\n.*^window\.width = 2$/ms);
  assert.match(build('tuned.kenning', 'corpus.txt', '--recipe', 'tuned.toml'), /Wrote/);
});

test('pack meets its size, keeps the listed words, and says what was lost', async () => {
  writeFileSync(at('keep.txt'), 'Palindromes\n');
  assert.match(
    kenning(['pack', 'en', '-o', 'small.kenning', '--size', '1.2MB', '--keep', 'keep.txt'], { cwd }),
    /Lost\n +\d+ of \d+ words/,
  );
  assert.ok(read('small.kenning').length <= 1.2e6 && read('small.kenning').length > 1.19e6);
  const small = await load(at('small.kenning'));
  assert.deepEqual(
    small.analyze('palindrome gangrene').tokens.map(({ known }) => known),
    [true, false],
  );
  assert.ok(small.similarity('buy a car', 'purchase an automobile') > 0.6);
  assert.match(
    failureOf(['pack', 'en', '-o', 'small.kenning', '--size', '100kB']).stderr,
    /size must be from/,
  );
});

test('three imported words in two dimensions give the scores worked on paper', async () => {
  writeFileSync(at('three.txt'), 'red 3 4\nwine 1 0\ntea -4 3\n');
  kenning(
    [
      'build',
      '--vectors',
      'three.txt',
      '-o',
      'three.kenning',
      ...set('weights.rarity=1e9', 'space.center=false'),
    ],
    { cwd },
  );
  const model = await load(at('three.kenning'));
  // red + wine = (1.6, 0.8), and red * wine = (0.6, 0).
  for (const [method, score] of [
    ['add', -0.8 / Math.hypot(1.6, 0.8)],
    ['multiply', -0.8],
  ]) {
    assert.ok(Math.abs(model.similarity('red wine', 'tea', { method }) - score) < 0.01, method);
    assert.ok(
      Math.abs(
        kenning(['similarity', 'red wine', 'tea', '-m', 'three.kenning', '--method', method], { cwd }) -
          score,
      ) < 0.01,
    );
  }
});

test('whatever is exported can be imported', async () => {
  const original = await load(at('first.kenning'));
  for (const format of ['word2vec', 'word2vec-binary']) {
    kenning(['export', '-m', 'first.kenning', '--format', format, '-o', 'exported'], { cwd });
    kenning(['build', '--vectors', 'exported', '-o', 'imported.kenning'], { cwd });
    assert.ok(
      Math.abs(
        (await load(at('imported.kenning'))).similarity('dog', 'boat') - original.similarity('dog', 'boat'),
      ) < 0.01,
    );
  }
  kenning(['export', '-m', 'first.kenning', '--format', 'projector', '-o', 'vectors.tsv'], { cwd });
  assert.equal(
    String(read('vectors.tsv')).split('\n').length,
    String(read('vectors.labels.tsv')).split('\n').length,
  );
  kenning(['export', '-m', 'first.kenning', '--format', 'apt', '-o', 'apt.tsv'], { cwd });
  assert.match(String(read('apt.tsv')), /^dog\t.*\t_obj:(feed|chase|see|like)\t\d/m);
});
