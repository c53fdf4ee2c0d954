import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { load } from 'kenning';

import { attempt, kenning, program, temporaryFolder } from '../support/paths.js';
import { mixedTexts } from '../support/texts.js';

const folder = temporaryFolder();
const model = await load();
const json = (...args) => JSON.parse(kenning([...args, '--json']));

function file(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

test('each query command gives what the package gives', () => {
  assert.ok(
    Math.abs(
      Number(kenning(['similarity', 'win battle', 'fight war'])) -
        model.similarity('win battle', 'fight war'),
    ) < 1e-4,
  );
  const texts = (results) => results.map(({ text }) => text);
  assert.deepEqual(
    texts(json('neighbors', 'small house', '-n', '3')),
    texts(model.neighbors('small house', { limit: 3 })),
  );
  assert.deepEqual(texts(json('rank', 'dog', 'tea', 'puppy')), ['puppy', 'tea']);
  assert.deepEqual(json('info'), model.info);
  const vector = model.embed('neural network');
  assert.ok(json('embed', 'neural network').vector.every((value, i) => Math.abs(value - vector[i]) < 1e-4));
  assert.equal(
    kenning(['embed', '--binary'], { input: 'a\n\nb\n', encoding: null }).length,
    8 * vector.length,
  );
  assert.match(
    kenning(['explain', 'house', '=cottage']),
    /score\n0\.\d{4}\thouse\tcottage\n.*\thouse\t'=\n$/,
  );
  assert.match(
    kenning(['explain', 'small house', 'little cottage', '--method', 'apt-intersection']),
    /score\n.*\t(observed|inferred from \w+)/,
  );
});

test('rank gives the same best candidates with a limit, across batches', () => {
  const list = file('list.txt', mixedTexts(5000).join('\n'));
  const all = json('rank', 'green garden', '-i', list);
  assert.deepEqual(json('rank', 'green garden', '-i', list, '-n', '700'), all.slice(0, 700));
  assert.deepEqual(
    all.toSorted((a, b) => a.index - b.index).map(({ text }) => text),
    mixedTexts(5000),
  );
});

test('the exit status tells bad input from bad usage', () => {
  const cases = [
    [2, []],
    [2, ['similarity', 'one']],
    [2, ['similarity', 'a', 'b', '--method', 'best']],
    [2, ['build', '-o', 'x']],
    [1, ['info', file('page', '<html>')]],
    [1, ['eval', 'missing.txt']],
    [0, ['build', '--help']],
  ];
  for (const [status, args] of cases) {
    const result = attempt(program, args);
    assert.equal(result.status, status, args.join(' '));
    assert.ok(
      status === 0 ? result.stdout.includes('Example') : result.stdout === '' && result.stderr !== '',
    );
  }
});

test('tables as people save them give the same scores, and safe cells', () => {
  const clean = kenning(['similarity', '--pairs', file('a.tsv', 'dog, small\tcat\n=tea\tcoffee\n')]);
  assert.match(clean, /^dog, small\tcat\t0\.\d{4}\n'=tea\tcoffee\t/);
  assert.equal(
    kenning([
      'similarity',
      '--pairs',
      file('b.csv', '\ufeffMy pairs\r\n\r\nid,Text1,Text2\r\n1,"dog, small",cat\r\n,,\r\n2,=tea,coffee\r\n'),
    ]),
    clean,
  );
  assert.match(
    kenning([
      'rank',
      'dog',
      '-i',
      file('c.csv', 'id;Subject\n1;tea\n2;puppy\n'),
      '--field',
      'subject',
      '-n',
      '1',
    ]),
    /^0\.\d+\tpuppy\n$/,
  );
});

test('results stay in step with the rows of a table, or with JSON lines', () => {
  const texts = ['tea', '', 'puppy'];
  const lines = texts.map((body) => `${JSON.stringify({ id: 1, body })}\n`).join('\n');
  const expected = kenning(['embed', '--binary', ...texts], { encoding: 'buffer' });
  for (const path of [
    file('d.csv', 'id,body\n1,tea\n2,\n,\n3,puppy\n'),
    file('d.jsonl', lines),
    file('d.log', lines),
  ]) {
    const input = ['-i', path, '--field', 'body'];
    assert.deepEqual(kenning(['embed', '--binary', ...input], { encoding: 'buffer' }), expected);
    assert.equal(json('rank', 'dog', ...input)[0].index, 2);
  }
  assert.match(attempt(program, ['embed', '-i', file('e.jsonl', lines)]).stderr, /--field: body, id/);
  const broken = file('f.jsonl', '{"text":"tea"}\n{oops\n');
  assert.match(
    attempt(program, ['embed', '-i', broken]).stderr,
    /line 2: cannot use lines that are not JSON/,
  );
});

test('eval prints coverage, correlations with intervals, and the worst pairs', () => {
  const set = file('set.csv', 'a,b,score\ncar,automobile,9\ndog,puppy,1\ntea,hammer,2\nzqzqzq,wine,0\n');
  const { coverage, scores, worst } = json('eval', set, '--worst', '1');
  assert.equal(coverage, 7 / 8);
  assert.ok(
    scores.all.spearman.low <= scores.all.spearman.value &&
      scores.all.spearman.value > 0 &&
      scores.all.pearson.value > 0,
  );
  assert.ok(['dog', 'tea'].includes(worst[0].a));
  assert.match(kenning(['eval', set]), /4 items, coverage 87\.5%\n +all +spearman [-\d.]+ \[/);
});

test('analyze writes CoNLL-U that reads back as the same trees', () => {
  const conllu = kenning(['analyze', "She didn't buy white shoes. The children visited Paris."]);
  assert.match(conllu, /2-3\tdidn't(\t_){8}\n2\tdid\tdo\tAUX\tVBD\t_\t4\taux/);
  assert.match(
    conllu,
    /# sent_id = 2\n# text = The children visited Paris\.\n.*\n2\tchildren\tchild\t.*\n.*\n4\tParis\tParis\tPROPN\tNNP\t_\t3\tobj\t_\tSpaceAfter=No/,
  );
  assert.match(
    kenning(['analyze', '--score', file('own.conllu', conllu)]),
    /UPOS 100\.00 {2}lemmas 100\.00 {2}UAS 100\.00/,
  );
});
