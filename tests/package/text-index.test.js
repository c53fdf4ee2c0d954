import assert from 'node:assert/strict';
import { test } from 'node:test';

import { load } from 'kenning';

import { dot, mixedTexts } from '../support/texts.js';

const model = await load();

test('add, remove, search, save and load', () => {
  const index = model.createIndex(['reset password', 'secret refund request']);
  assert.deepEqual([index.add('track my parcel'), index.add(['🙂', ''])], [2, [3, 4]]);
  assert.equal(index.search('money back', { limit: 1 })[0].index, 1);
  assert.deepEqual([index.remove(1), index.remove(1), index.remove(99), index.size], [true, false, false, 4]);
  assert.deepEqual(
    index.search('where is my package', { minScore: 0.3 }).map(({ text, index }) => [text, index]),
    [['track my parcel', 2]],
  );
  const saved = index.save();
  assert.ok(!Buffer.from(saved).includes('secret'));
  const again = model.loadIndex(saved);
  assert.deepEqual(again.search('parcel'), index.search('parcel'));
  assert.deepEqual([again.size, again.add('more')], [4, 5]);
});

test('a text comes back as it was given', () => {
  for (const text of ['\ufeffthe first line of a file', 'a zero \0 in a longer text', ' 東京 🙂 '])
    assert.deepEqual(
      [model.rank('a', [text])[0].text, model.createIndex([text]).search('a')[0].text],
      [text, text],
    );
});

test('a refused text adds nothing, even from an earlier batch', () => {
  const index = model.createIndex(['first']);
  for (const bad of [null, 'a'.repeat(400_001)]) assert.throws(() => index.add([...mixedTexts(1500), bad]));
  assert.deepEqual(
    [index.size, index.add('second'), index.search('second', { limit: 1 })[0].text],
    [1, 1, 'second'],
  );
});

test('a large index finds what an exact scan finds, with scores within 0.01', () => {
  const texts = [...new Set(mixedTexts(30_000))];
  const index = model.createIndex(texts);
  const vectors = model.embedAll(texts);
  let found = 0;
  for (const query of mixedTexts(50, 2)) {
    const vector = model.embed(query);
    const exact = Float32Array.from(vectors, (other) => dot(vector, other));
    const tenth = exact.toSorted().at(-10);
    for (const { index: id, score } of index.search(query, { by: 'meaning' })) {
      assert.ok(Math.abs(score - exact[id]) < 0.01);
      found += exact[id] >= tenth - 0.003;
    }
  }
  assert.ok(found >= 495, `${found} of 500`);
});

test('an index keeps its method, and ends with its model', async () => {
  const own = await load();
  const index = own.loadIndex(own.createIndex(['house boat'], { method: 'add' }).save());
  assert.ok(index.search('boat house', { by: 'meaning' })[0].score > 0.999);
  own.dispose();
  own.dispose();
  for (const call of [() => index.search('a'), () => own.embed('a')])
    assert.throws(call, { code: 'disposed' });
  index.dispose();
  assert.ok(model.similarity('dog', 'dog') > 0.999);
});
