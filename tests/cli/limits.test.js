// Each limit of docs/limits.md that the program meets, on both sides. The largest are in tests/slow.
import assert from 'node:assert/strict';
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { cappedKenning } from '../support/capped.js';
import { npyOf } from '../support/npy.js';
import { inRoot, temporaryFolder } from '../support/paths.js';
import { seeded, topicCorpus } from '../support/texts.js';

const LINE = 64 * 2 ** 20;
const cwd = temporaryFolder();

function withFile(name, content, args, options) {
  writeFileSync(join(cwd, name), content);
  return cappedKenning([...args, name], { cwd, ...options });
}

/** The file that `make(limit)` gives is taken, and that of `limit + 1` is refused. Returns the first's output. */
function tryBothSides(name, limit, make, args, refusal, options) {
  withFile(name, make(limit + 1), args, { ...options, refusal });
  return withFile(name, make(limit), args, options);
}

/** `before`, `after` and as much of `unit` between them as makes `size` bytes. */
const filled = (size, before, unit, after) =>
  before + unit.repeat(size / unit.length).slice(0, size - before.length - after.length) + after;

const page = (text) => `<mediawiki><page><text>${text}</text></page></mediawiki>`;
const IMPORT = ['build', '-o', 'model.kenning', '--vectors'];

test('a text may have 400,000 bytes', () => {
  const text = (size) => filled(size, '', 'small dog ', 'boat');
  const refusal = /line 2: a text is longer than the limit of 400000 bytes/;
  tryBothSides('list.txt', 400_000, (size) => `cat\n${text(size)}`, ['embed', '-i'], refusal);
  tryBothSides(
    'pairs.tsv',
    400_000,
    (size) => `cat\tdog\ncat\t${text(size)}`,
    ['similarity', '--pairs'],
    refusal,
  );
});

test('a JSON line may have 64 MiB, however small its values', () => {
  const start = `{"text":"Two.","other":[${'{},0,'.repeat(13e6)}0]`;
  const line = (size) => `{"text":"One."}\n${filled(size, start, ' ', '}')}`;
  assert.equal(tryBothSides('a.jsonl', LINE, line, ['extract'], /line 2: .*limit of 64 MiB/), 'One.\nTwo.\n');
});

test('a JSON line nested over 1,000 deep is skipped and counted', () => {
  const line = (depth) => `{"text":"One.","other":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}\n`;
  assert.equal(
    withFile('a.jsonl', line(1000) + line(1001) + line(30e6), ['extract']),
    'One.\nskipped JSON lines nested over 1000 deep: 2\n',
  );
});

test('a row may have 64 MiB, on one line or many, and a million cells', () => {
  const options = { megabytes: 800 };
  for (const unit of ['word ', 'wor\n']) {
    const table = (size) => `note,text\n${'a,One.\n'.repeat(3)}${filled(size, '"', unit, '",Two.')}`;
    assert.match(tryBothSides('a.csv', LINE, table, ['extract'], /limit of 64 MiB/, options), /Two/);
  }
  const wide = (cells) => `id,text\n${'1,One.\n'.repeat(3)}2,Two.${','.repeat(cells - 2)}`;
  assert.match(tryBothSides('a.csv', 1e6, wide, ['extract'], /line 5: .*limit of 1000000 cells/), /Two/);
  withFile('a.csv', wide(60e6), ['extract'], { refusal: /limit of 1000000 cells/ });
  // Each line closes one cell and opens the next.
  withFile('a.csv', `id,text\n${'1,One.\n'.repeat(9)}"${'",a"b,"\n'.repeat(400_000)}"`, ['extract'], {
    refusal: /800001 cells/,
  });
});

test('a line of plain text may have any length', () => {
  assert.equal(
    withFile('a.txt', 'word '.repeat(30e6), ['extract'], { megabytes: 100 }).replaceAll('\n', ' ').length,
    150e6,
  );
});

test('a long record is analysed in pieces', () => {
  const record = JSON.stringify({ text: 'A. '.repeat(1.5e6) });
  withFile('a.jsonl', record, ['analyze', '-i'], { megabytes: 200, stdio: ['ignore', 'ignore', 'pipe'] });
});

test('a wiki page and a tag may have 64 MiB, and elements nest 64 deep', () => {
  const article = (size) => page(filled(size, 'One.', '\n', ''));
  assert.equal(
    tryBothSides('a.xml', LINE, article, ['extract'], /a page is longer/, { megabytes: 800 }),
    'One.\n',
  );
  const comment = (size) => page('One.').replace('<page>', `<!--${'a'.repeat(size)}--><page>`);
  assert.equal(withFile('a.xml', comment(LINE / 4), ['extract']), 'One.\n');
  withFile('a.xml', comment(2 * LINE), ['extract'], { refusal: /a tag is longer/ });
  const nested = (depth) => `<mediawiki>${'<a>'.repeat(depth - 1)}${'</a>'.repeat(depth - 1)}</mediawiki>`;
  tryBothSides('a.xml', 64, nested, ['extract'], /limit of 64/);
});

test('wiki markup nests 40 deep, and no markup is slow', () => {
  const nested = (depth) => `One ${'{{nowrap|'.repeat(depth)}two${'}}'.repeat(depth)}.\n`;
  assert.equal(withFile('a.xml', page(nested(40) + nested(41)), ['extract']), 'One two.\nOne\n');
  for (const unit of ['{{', '[[a|', '[[a|b]]', '&lt;ref>', '&lt;', ' :|}', '(', '&amp;amp;', '__A', '[//a '])
    assert.match(withFile('a.xml', page(`One.\n${unit.repeat(1e6)}`), ['extract']), /^One\./);
  for (const unit of ['>', '[', '*a ', '- ', '`', '<a '])
    assert.match(withFile('a.md', `One.\n\n${unit.repeat(1e6)}`, ['extract']), /^One\./);
});

test('a CoNLL-U sentence may have 30,000 words', () => {
  const chain = (words) =>
    Array.from({ length: words }, (_, i) => `${i + 1}\tdog\tdog\tNOUN\tNN\t_\t${i}\tconj\t_\t_\n`).join('');
  assert.match(
    tryBothSides('a.conllu', 30_000, chain, ['analyze', '--score'], /line 30001: .*30000 words/),
    /30000 words/,
  );
  withFile('a.conllu', `1${'\t'.repeat(60e6)}a`, ['analyze', '--score'], { refusal: /CoNLL-U has 10/ });
});

test('a sentence over 120 tokens is parsed in pieces that hang from the first', () => {
  const relations = (tokens) =>
    cappedKenning(['analyze', 'dog '.repeat(tokens)]).match(/\t(root|parataxis)\t/g);
  assert.deepEqual([relations(120), relations(121)], [['\troot\t'], ['\troot\t', '\tparataxis\t']]);
});

test('outside vectors may have 8,192 dimensions and rows of 64 MiB, and a model 1,024', () => {
  const vectors = (size) =>
    ['cat', 'dog']
      .map((word, row) => `${word}${` 1 ${row}`.repeat(size / 2)}${' 1'.repeat(size % 2)}\n`)
      .join('');
  const dimensions = (count) => ['build', '--set', `space.dimensions=${count}`, ...IMPORT.slice(1)];
  assert.match(withFile('a.vec', vectors(1024), dimensions(1024)), /1024 dimensions/);
  withFile('a.vec', vectors(1024), dimensions(1025), { refusal: /from 2 to 1024/ });
  const padded = (size) => `2 2\ncat 1 0\n${filled(size, 'dog', ' ', '0 1')}`;
  assert.match(tryBothSides('a.vec', LINE, padded, IMPORT, /line 3: .*limit of 64 MiB/), /2 words/);
  assert.match(tryBothSides('a.vec', 8192, vectors, IMPORT, /2 to 8192 dimensions/), /2 words/);
});

test("a teacher's vectors may have 8,192 dimensions", () => {
  const texts = topicCorpus(10).trim().split('\n');
  writeFileSync(join(cwd, 'texts.txt'), texts.join('\n'));
  const { random } = seeded(1);
  const vectors = (size) => npyOf(texts.map(() => Array.from({ length: size }, random)));
  const build = ['build', 'texts.txt', '-o', 'model.kenning', '--teacher'];
  assert.match(tryBothSides('a.npy', 8192, vectors, build, /8192/, { megabytes: 2000 }), /Wrote/);
});

test('a job set may have 64 MiB and 10,000 labelled examples', () => {
  const examples = (count) => Array.from({ length: count }, (_, i) => ({ text: `dog ${i}`, label: 'pet' }));
  const set = (count) => JSON.stringify({ kind: 'route', examples: examples(count), tests: examples(1) });
  assert.match(tryBothSides('a.json', 10_000, set, ['eval'], /1 to 10000/), /accuracy 1/);
  const padded = (size) => filled(size, set(1).slice(0, -1), ' ', '}');
  assert.match(tryBothSides('a.json', LINE, padded, ['eval'], /limit of 64 MiB/), /accuracy 1/);
});

test('words that do not fit in --memory are counted in the report', () => {
  const vectors = Array.from({ length: 60_000 }, (_, i) => `w${i} 1 ${i}\n`).join('');
  const args = ['build', '--memory', '150MB', '--set', 'inference.neighbors=0', ...IMPORT.slice(1)];
  assert.match(withFile('a.vec', vectors, args), /words left out to stay within --memory: \d+/);
});

test('a corpus word may have 40 bytes', () => {
  const [learned, ignored] = ['x'.repeat(40), 'z'.repeat(41)];
  const args = ['build', '--recipe', inRoot('tests/fixtures/tiny.toml'), '--list-words', '-o', 'words.txt'];
  args.push('--set', 'words.private=false'); // So long a word looks like a key.
  withFile('a.txt', topicCorpus(50).replaceAll('dog', learned).replaceAll('cat', ignored), args);
  const words = cappedKenning(['extract', 'words.txt'], { cwd });
  assert.deepEqual([words.includes(learned), words.includes('zzz')], [true, false]);
});

test('a recipe may have 1 MB and 5,000 dots', () => {
  writeFileSync(join(cwd, 'a.vec'), 'cat 1 0\ndog 0 1\n');
  const args = [...IMPORT, 'a.vec', '--recipe'];
  tryBothSides('a.toml', 1e6, (size) => filled(size, '#', 'a', ''), args, /limit of 1 MB/);
  const key = (dots) => `a${'.a'.repeat(dots)} = 1`;
  withFile('a.toml', key(5000), args, { refusal: /no such setting/ });
  for (const dots of [5001, 400_000]) withFile('a.toml', key(dots), args, { refusal: /limit of 5000 dots/ });
});

test('a model over 1 GB is refused before it is read', () => {
  writeFileSync(join(cwd, 'huge'), '');
  truncateSync(join(cwd, 'huge'), 1e9 + 1);
  for (const args of [['info'], ['similarity', 'a', 'b', '-m'], ['analyze', 'a', '-m']])
    cappedKenning([...args, 'huge'], {
      cwd,
      megabytes: 100,
      refusal: /huge is larger than the limit of 1000 MB/,
    });
});
