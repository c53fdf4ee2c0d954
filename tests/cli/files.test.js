// Files as people save them.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { attempt, kenning, program, run, temporaryFolder } from '../support/paths.js';

const cwd = temporaryFolder();

function tryOn(name, content, line) {
  writeFileSync(join(cwd, name), content);
  return attempt(program, line.replace('{}', name).split(' '), { cwd });
}

const jsonLines = ({ stdout, stderr }) =>
  (stdout || assert.fail(stderr))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const textsIn = (name, content, line = 'embed -i {}') =>
  jsonLines(tryOn(name, content, `${line} --json`)).map(({ text }) => text);
const proseIn = (name, content, options = '') =>
  tryOn(name, content, `extract {}${options}`).stdout.trim().split('\n');

const TEXTS = ['I can’t find the café', 'one; two; three', 'a|b, "c"'];
const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
const tableWith = (separator) =>
  ['id', ...TEXTS.keys()]
    .map((id, i) => `${id}${separator}${i ? quoted(TEXTS[i - 1]) : 'Text'}\r\n`)
    .join('');
const records = TEXTS.map((text, id) => ({ id, text }));

const FORMS = {
  'commas.csv': tableWith(','),
  'bars.csv': tableWith('|'),
  'titled.csv': `Export, March\r\n\r\n${tableWith(';')}`,
  'excel.txt': tableWith('\t'),
  'unicode.txt': Buffer.from(`\ufeff${tableWith('\t')}`, 'utf16le'),
  'big-endian.tsv': Buffer.from(`\ufeff${tableWith('\t')}`, 'utf16le').swap16(),
  'windows.csv': Buffer.from(tableWith(',').replace('’', '\x92'), 'latin1'),
  'pretty.json': JSON.stringify(records, null, 2),
  'strings.json': JSON.stringify(TEXTS),
  'from-jq.json': records.map((record) => JSON.stringify(record, null, 2)).join('\n'),
  'packed.jsonl.gz': gzipSync(records.map((record) => JSON.stringify(record)).join('\n')),
};

test('each way of saving a table gives the same texts to each command', () => {
  for (const [name, content] of Object.entries(FORMS)) {
    assert.deepEqual([textsIn(name, content), proseIn(name, content)], [TEXTS, TEXTS], name);
    const rows = jsonLines(tryOn(name, content, 'duplicates {} --json'));
    assert.deepEqual(
      rows.map((row) => row.text ?? row.Text),
      TEXTS,
      name,
    );
    assert.match(tryOn(name, content, 'index {} -o a.index').stderr, /3 records/, name);
  }
});

test('a Windows file is known by a letter far from its start', () => {
  const lines = proseIn(
    'late.txt',
    Buffer.from(`${'Plain words.\n'.repeat(50_000)}The caf\xe9 isn\x92t open.\n`, 'latin1'),
  );
  assert.deepEqual([lines.length, lines.at(-1)], [50_001, 'The café isn’t open.']);
});

test('quotes enclose a cell with any separator, and stray ones are text', () => {
  assert.deepEqual(
    textsIn('a.tsv', 'id\ttext\n1\t" one\ntwo "\n2\t"a\tb"\n3\t"Go," he said\n4\t"open\n5\tshut"\n'),
    [' one\ntwo ', 'a\tb', '"Go," he said', '"open', 'shut"'],
  );
  assert.deepEqual(textsIn('a.csv', 'text\r\nred\r\n""\r\n\r\nblue\r\n'), ['red', '', 'blue']);
  assert.deepEqual(textsIn('a.csv', 'text,tags\nred,a;b\nblue,c;d\n'), ['red', 'blue']);
});

test('pairs may be JSON records', () => {
  const pairs = jsonLines(
    tryOn(
      'p.jsonl',
      '{"text1":"dog","text2":"dog"}\n{"text2":"b","text1":"a"}\n',
      'similarity --pairs {} --json',
    ),
  );
  assert.deepEqual(
    pairs.map(({ a, b }) => a + b),
    ['dogdog', 'ab'],
  );
});

test('a page gives its visible prose', () => {
  assert.deepEqual(
    proseIn(
      'a.html',
      '<!doctype html><style>a{}</style><script>f()</script><p>One&nbsp;&amp; two.<details><summary>More</summary>Three.</details>',
    ),
    ['One & two.', 'More', 'Three.'],
  );
  assert.deepEqual(
    proseIn(
      'a.mdx',
      "---\nauthor: jo\n---\nimport A from 'a';\n\n# One\n\n<details>\n<p>Two.</p>\n</details>\n\n| a | b |\n|---|---|\n| c | d |",
    ),
    ['One', 'Two.', 'a b', 'c d'],
  );
  assert.deepEqual(proseIn('a.jsonl', '{"text":"Use List<String> if x<y and y>z."}'), [
    'Use List<String> if x<y and y>z.',
  ]);
  assert.deepEqual(
    proseIn(
      'a.conllu',
      '1\tHi\thi\tINTJ\t_\t_\t0\troot\t_\tSpaceAfter=No\n2\t!\t!\tPUNCT\t_\t_\t1\tpunct\t_\t_\n',
    ),
    ['Hi!'],
  );
});

test("a wiki's links are read by its own namespaces", () => {
  const text =
    '[[Fichier:a.png|mini|Non]]Le [[3:10 pour Yuma]] &lt;nowiki&gt;{{&lt;/nowiki&gt; reste.[[Catégorie:Film]][[de:Zug]]';
  const spaces = '<namespace key="6">Fichier</namespace><namespace key="14">Catégorie</namespace>';
  assert.deepEqual(
    proseIn(
      'a.xml',
      `<mediawiki><siteinfo><namespaces>${spaces}</namespaces></siteinfo><page><text>${text}</text></page></mediawiki>`,
    ),
    ['Le 3:10 pour Yuma {{ reste.'],
  );
});

test('damaged and foreign files are refused by their cause, and skipped in a folder', () => {
  const wrongSum = gzipSync('Some words.\n');
  wrongSum[wrongSum.length - 6] ^= 1;
  const stream = run('bzip2', [], { input: Buffer.from('Some words.\n'), encoding: 'buffer' });
  for (const [name, content, message] of [
    ['a.txt.gz', wrongSum, /damaged/],
    ['a.txt.bz2', Buffer.concat([stream, stream.subarray(0, 5)]), /cut off/],
    ['a.json', '[{"text":"a"},', /cut off/],
    ['a.xlsx', 'PK\x03\x04', /\.xlsx.*CSV/],
    ['a.docx', 'PK\x03\x04', /\.docx.*Plain Text/],
  ]) {
    const { status, stderr } = tryOn(name, content, 'extract {}');
    assert.deepEqual([status, message.test(stderr)], [1, true], stderr);
  }
  assert.match(
    tryOn('v.tsv', '0.1\t0.2\t0.3\n0.4\t0.5\t0.6\n', 'build --vectors {} -o v.kenning').stderr,
    /embedding projector/,
  );
  assert.match(
    tryOn('v.txt', 'cat 1 2\ndog 2 1\ncat 3 4\n', 'build --vectors {} -o v.kenning').stdout,
    /an earlier row has.*: 1/,
  );
  mkdirSync(join(cwd, 'mixed'));
  for (const [name, content] of Object.entries({
    a: '%PDF-1.4 text',
    b: '{\\rtf1 text}',
    'c.svg': '<?xml version="1.0"?><svg/>',
  }))
    writeFileSync(join(cwd, 'mixed', name), content);
  const { stdout, stderr } = tryOn('mixed/d.txt', 'Kept.', 'extract mixed');
  assert.deepEqual(
    [stdout, stderr],
    ['Kept.\n', 'skipped PDF files: 1\nskipped RTF files: 1\nskipped SVG images: 1\n'],
  );
});

test('a few accents in English are read as Windows saved them, and another script by its own encoding', () => {
  for (const line of ['naïve user', 'Señor Muñoz called', 'voilà']) {
    const text = `Reset my password\n${line}\n`;
    assert.equal(kenning(['extract', '-'], { input: Buffer.from(text, 'latin1') }), text);
  }
  const russian = 'пожалуйста верните деньги за этот заказ как можно скорее\n';
  const windows1251 = Buffer.from(
    [...russian].map((letter) => letter.charCodeAt(0) - (letter > 'z' ? 0x350 : 0)),
  );
  assert.equal(kenning(['extract', '-'], { input: windows1251 }), russian);
});
