// Each limit of docs/limits.md that JavaScript meets, on both sides. The largest are in tests/slow.
import { test } from 'node:test';

import { cappedNode } from '../support/capped.js';

test('a text may have 400,000 bytes, of any kind', () =>
  cappedNode(({ assert, model }) => {
    for (const unit of [
      'small dog ',
      'a',
      '.',
      '( ',
      'a-',
      'a.',
      'a@',
      'a1',
      'aB',
      '1-',
      "a'",
      'not ',
      'of the ',
      'qzxjk ',
      'resturant ',
      '\ufdfa ',
      '🙂',
    ]) {
      const repeated = unit.repeat(400_000 / Buffer.byteLength(unit));
      const text = repeated + ' '.repeat(400_000 - Buffer.byteLength(repeated));
      assert.ok(Math.abs(model.similarity(text, 'dog')) <= 1, unit);
      assert.throws(() => model.similarity(`${text}a`, 'dog'), { code: 'limit-exceeded' });
    }
  }));

test('a far longer text is refused before it grows the heap', () =>
  cappedNode(({ assert, model }) => {
    const [text, before] = ['a'.repeat(100e6), model.heapBytes];
    for (const call of [
      () => model.embed(text),
      () => model.rank('a', ['b', text, text]),
      () => model.createIndex(['b', text]),
    ])
      assert.throws(call, { code: 'limit-exceeded', message: /400000 bytes/ });
    assert.ok(model.heapBytes < before + 5e6);
  }));

test('a sparse method takes 200 content words, and any number of others', () =>
  cappedNode(
    ({ assert, model }) => {
      const text = 'the big dog of the town. '.repeat(66) + 'old boat';
      for (const method of ['apt-union', 'apt-intersection', 'window-add', 'window-multiply']) {
        assert.ok(model.explain(text, text, { method, limit: 20 }).score > 0.99, method);
        assert.throws(() => model.similarity(`${text} house`, 'dog', { method }), { code: 'limit-exceeded' });
      }
      assert.ok(model.similarity('of the '.repeat(57_000), 'of the', { method: 'apt-union' }) > 0.99);
    },
    { model: 'models/en-full.kenning' },
  ));

test('explain takes 500 words in each text', () =>
  cappedNode(({ assert, model }) => {
    const text = 'the big dog barks loudly. '.repeat(100);
    assert.equal(model.explain(text, text, { limit: 5 }).featureCount, 500 * 500);
    assert.throws(() => model.explain('dog', `${text} again`), { code: 'limit-exceeded' });
  }));

test('neighbors lists up to 1,000', () =>
  cappedNode(({ assert, model }) => {
    assert.equal(model.neighbors('dog', { limit: 1000 }).length, 1000);
    assert.throws(() => model.neighbors('dog', { limit: 1001 }), { code: 'limit-exceeded' });
  }));

test('a record may have 4 MB, and an index 1,000 fields and 10,000 synonyms', () =>
  cappedNode(({ assert, model }) => {
    const refused = { code: 'limit-exceeded' };
    const body = (bytes) => Array(10).fill('A dog barks. '.repeat(40_000).slice(0, bytes / 10));
    const open = (bytes) => model.createIndex([{ id: 1, body: body(bytes) }], { fields: { body: 1 } });
    assert.equal(open(3_999_800).search('dog')[0].id, 1);
    assert.throws(() => open(4_000_000), refused);

    const named = (count, value) =>
      Object.fromEntries(Array.from({ length: count }, (_, i) => [`f${i}`, value(i)]));
    const record = { id: 1, ...named(1000, (i) => (i === 999 ? 'dog' : 'tea')) };
    const withFields = (count) => model.createIndex([record], { fields: named(count, () => 1) });
    assert.equal(withFields(1000).search('dog')[0].field, 'f999');
    assert.throws(() => withFields(1001), refused);

    const pairs = Array.from({ length: 5000 }, (_, i) => [`short${i}`, i === 4999 ? 'dog' : `long${i}`]);
    assert.equal(model.createIndex(['tea', 'dog'], { synonyms: pairs }).search('short4999')[0].text, 'dog');
    assert.throws(() => model.createIndex([], { synonyms: [...pairs.slice(1), ['a', 'b', 'c']] }), refused);
  }));

test("a query's letters are matched by its first 48 words", () =>
  cappedNode(({ assert, model }) => {
    const index = model.createIndex(['kettle']);
    const hits = (before) => index.search(`${'dog '.repeat(before)}kettle`, { by: 'letters' }).length;
    assert.deepEqual([hits(47), hits(48)], [1, 0]);
  }));

test('cluster finds up to 1,000 themes', () =>
  cappedNode(({ assert, model }) => {
    const texts = Array.from({ length: 1500 }, (_, i) => String(7919 * i));
    assert.equal(model.cluster(texts, { count: 1000 }).length, 1000);
    assert.throws(() => model.cluster(texts, { count: 1001 }), { code: 'limit-exceeded' });
  }));

test('a job refuses over 5 million texts before it reads them', () =>
  cappedNode(({ assert, model }) => {
    const many = Array(5_000_001).fill('dog');
    for (const job of [
      () => model.match(many, ['a']),
      () => model.match(['a'], many),
      () => model.cluster(many),
    ])
      assert.throws(job, { code: 'limit-exceeded' });
  }));

test('texts from one template are grouped without comparing every pair', () =>
  cappedNode(({ assert, model }) => {
    const texts = Array.from(
      { length: 200_000 },
      (_, i) => `Your payment for monthly invoice ${i} was declined by the bank`,
    );
    assert.deepEqual(
      model
        .createIndex(texts, { method: 'add' })
        .duplicates({ ignoreDetails: true })
        .map((group) => group.length),
      [texts.length],
    );
  }));

test('a model over 1 GB is refused before it is read', () =>
  cappedNode(async ({ assert, load }) => {
    const header = Buffer.alloc(32, '\x89KENNING', 'latin1');
    header.writeBigUInt64LE(1_000_000_001n, 16);
    const endless = new Response(new ReadableStream({ start: (stream) => stream.enqueue(header) }));
    await assert.rejects(load(endless), { code: 'limit-exceeded' });
  }));

test('a result that there is no room for is an error with a code', () =>
  cappedNode(({ assert, model }) => {
    assert.throws(() => model.embedAll(Array(5e6).fill('a')), { code: 'out-of-memory' });
    assert.equal(model.embedAll(['a']).length, 1);
  }));
