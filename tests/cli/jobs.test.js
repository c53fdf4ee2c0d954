// `index`, `search`, and the jobs that give a table back.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';

import { load } from 'kenning';
import Papa from 'papaparse';

import { attempt, kenning, program, temporaryFolder } from '../support/paths.js';
import { mixedTexts } from '../support/texts.js';

const model = await load();
const cwd = temporaryFolder();
const command = (line) => kenning(line.split(' '), { cwd });
const read = (name) => readFileSync(join(cwd, name));
const rowsOf = (text) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;

function write(files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), content);
  }
}

test('a folder of pages gives a record for each section, with its link', () => {
  write({
    'site/README.md': '# Home\n\nWelcome.',
    'site/my guide/set-up.mdx':
      "---\ntitle: 'Set up'\n---\nimport Tabs from './Tabs';\n\nFirst.\n\n## Use `htmlFor`!\n\n```js\nlabel.htmlFor\n```\n\n## Use htmlFor\n\n### Own {#mine}\n\n:::tip\nShort.\n:::",
    'site/draft.md': '---\ndraft: true\n---\nSecret.',
    'site/a.html':
      '<title>A | Site</title><nav>Menu</nav><main><h1>A</h1><p>One<script>x()</script> &amp; <b>two</b><section id="s"><h2>B<a href="#s">¶</a></h2><p hidden>No<li>Three</section></main><footer>Legal</footer>',
    'site/logo.svg': '<svg/>',
  });
  command('index site --base-url /docs -o site.index');
  const index = model.loadIndex(read('site.index'));
  assert.deepEqual(
    [...index].map(({ url, page, title, body }) => [url, page, title, body]),
    [
      ['/docs/', 'Home', 'Home', 'Welcome.'],
      ['/docs/a.html', 'A', 'A', 'One & two'],
      ['/docs/a.html#s', 'A', 'B', 'Three'],
      ['/docs/my%20guide/set-up', 'Set up', 'Set up', 'First.'],
      ['/docs/my%20guide/set-up#use-htmlfor', 'Set up', 'Use htmlFor!', 'label.htmlFor'],
      ['/docs/my%20guide/set-up#use-htmlfor-1', 'Set up', 'Use htmlFor', ''],
      ['/docs/my%20guide/set-up#mine', 'Set up', 'Own', 'Short.'],
    ],
  );
  assert.deepEqual(
    Buffer.from(model.createIndex([...index], { fields: { title: 3, body: 1 } }).save()),
    read('site.index'),
  );
  const plain = (hits) => hits.map((hit) => ({ ...hit, score: hit.score.toFixed(4) }));
  assert.deepEqual(plain(JSON.parse(command('search site.index welc --json'))), plain(index.search('welc')));
  assert.match(
    command('search site.index three --filter page=A -n 1'),
    /^0\.\d{4}\t\/docs\/a.html#s\tThree\n$/,
  );
});

test('JSON, a table and a list give the bytes that JavaScript does', () => {
  const texts = mixedTexts(3000, 4, 12);
  const records = texts.map((name, id) => ({
    id,
    name,
    tags: id % 2 ? ['new', name] : [],
    price: id / 4,
    more: { a: [null, '"'] },
  }));
  const rows = texts.map((name, i) => ({ id: `p${i}`, name }));
  write({
    'a.json': JSON.stringify(records, null, 2).replaceAll('"price": 1,', '"price": 1.0,'),
    'a.csv': Papa.unparse(rows),
    'a.txt': texts.join('\n'),
    'same.txt': 'pot, kettle',
  });
  for (const [line, items, options] of [
    [
      'a.json --field tags --field name=2.5 --synonyms same.txt',
      records,
      { fields: { name: 2.5, tags: 1 }, synonyms: [['pot', 'kettle']] },
    ],
    ['a.csv --field name', rows, { fields: { name: 1 } }],
    ['a.txt', texts],
  ]) {
    command(`index ${line} -o a.index`);
    assert.ok(read('a.index').equals(model.createIndex(items, options).save()), line);
  }
});

test('a repeated id or a misnamed field is refused by name', () => {
  write({ 'bad.csv': 'sku,name\nA,lamp\nA,desk\n' });
  for (const [options, message] of [
    ['--id sku --field name', /line 3: an earlier row has the id "A"/],
    ['--field name --field nmae', /no record has the field "nmae"/],
    ['--id sku', /--field: sku, name/],
  ])
    assert.match(
      attempt(program, `index bad.csv -o bad.index ${options}`.split(' '), { cwd }).stderr,
      message,
    );
});

const TICKETS = [
  { Ticket: 'T1', Body: 'Hello,\nI want a refund, "now"', score: '-5' },
  { Ticket: 'T2', Body: '=SUM(A1) forgot my password', score: '' },
  { Ticket: 'T3', Body: 'hello i want a refund now', score: '2' },
];

test('rows come back whole, with their ids and the new columns, and no formula', () => {
  write({ 'tickets.csv': Papa.unparse(TICKETS) });
  command('duplicates tickets.csv --field body --id ticket -o out.csv');
  const rows = rowsOf(read('out.csv').toString());
  assert.deepEqual(Object.keys(rows[0]), ['Ticket', 'Body', 'score', 'group', 'duplicate_of', 'score_2']);
  assert.deepEqual(
    rows.map(({ Body, score, duplicate_of }) => [Body, score, duplicate_of]),
    [
      [TICKETS[0].Body, '-5', ''],
      [`'${TICKETS[1].Body}`, '', ''],
      [TICKETS[2].Body, '2', 'T1'],
    ],
  );
  assert.match(
    attempt(program, 'cluster tickets.csv --field body -o tickets.csv'.split(' '), { cwd }).stderr,
    /tickets.csv/,
  );
  assert.equal(read('tickets.csv').toString(), Papa.unparse(TICKETS));
});

test('each job gives what JavaScript does, on any number of threads', () => {
  const [left, right] = [mixedTexts(400, 7), mixedTexts(300, 8)];
  const examples = right.map((text) => ({ text, label: text.startsWith('w') ? null : text.split(' ')[0] }));
  write({
    'left.txt': left.join('\n'),
    'right.jsonl': examples.map((example) => JSON.stringify(example)).join('\n'),
  });
  const column = (line, name) =>
    command(`${line} --json`)
      .trim()
      .split('\n')
      .map((row) => JSON.parse(row)[name]);
  const agrees = (found, expected) =>
    found.filter((value, i) => value === expected[i]).length >= 0.99 * left.length;
  assert.ok(
    agrees(
      column('match left.txt right.jsonl --unique', 'match'),
      model.match(left, right, { unique: true }).map((match) => match?.text ?? null),
    ),
  );
  assert.ok(
    agrees(
      column('classify right.jsonl left.txt', 'label'),
      model
        .createClassifier(examples)
        .classifyAll(left)
        .map(({ label }) => label),
    ),
  );
  assert.equal(new Set(column('cluster left.txt --count 6', 'theme')).size, 6);
  assert.equal(
    column('key-phrases left.txt -n 1', 'key_phrases')[0],
    model.keyPhrases(left[0], { limit: 1 })[0].text,
  );
  for (const line of [
    'cluster left.txt',
    'duplicates left.txt',
    'match left.txt right.jsonl',
    'classify right.jsonl left.txt',
  ])
    assert.equal(command(`${line} --threads 1`), command(`${line} --threads 3`), line);
});

test('labels that differ only in case are one label', () => {
  write({
    'cased.csv': 'text,label\nmoney back,Refund\nrefund me,refund\nwhere is it,Track\n',
    'asked.txt': 'refund me\n',
  });
  assert.equal(JSON.parse(command('classify cased.csv asked.txt --json')).label, 'Refund');
});
