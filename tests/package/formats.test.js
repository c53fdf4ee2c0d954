// Files that released versions saved. They are never made again.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { load } from 'kenning';
import mini from 'kenning/models/en-mini';

import { inRoot } from '../support/paths.js';

const fixture = (format, name) => readFileSync(inRoot(`tests/fixtures/format-${format}`, name));
const found = (index, query) =>
  index.search(query, { by: 'meaning' }).map(({ text, index }) => [text, index]);

for (const format of [1, 2]) {
  const expected = JSON.parse(fixture(format, 'expected.json'));

  test(`the model and index of format ${format} open whole`, async () => {
    const tiny = await load(fixture(format, 'tiny.kenning'));
    assert.equal(tiny.info.formatVersion, format);
    for (const [method, score] of Object.entries(expected.similarity))
      assert.ok(Math.abs(tiny.similarity('small dog', 'big cat', { method }) - score) < 1e-4, method);
    for (const [part, [a, b, score, method]] of Object.entries(expected.parts ?? {}))
      assert.ok(Math.abs(tiny.similarity(a, b, { method }) - score) < 1e-4, part);
    const saved = fixture(format, 'tiny.index');
    assert.deepEqual(found(tiny.loadIndex(saved), 'small dog'), expected.search);
    assert.throws(() => tiny.loadIndex(saved.subarray(0, 100)), { code: 'truncated' });
    assert.throws(() => tiny.loadIndex(fixture(format, 'tiny.kenning')), { code: 'wrong-format' });
  });

  test(`an index of format ${format} opens under another model, with its texts and numbers`, async () => {
    const model = await load();
    const index = model.loadIndex(fixture(format, 'tiny.index'));
    assert.deepEqual(found(index, 'puppy').sort(), expected.search.toSorted());
    for (const { text, score } of index.search('puppy', { by: 'meaning' }))
      assert.ok(Math.abs(score - model.similarity('puppy', text)) < 0.01);
    assert.deepEqual([index.size, index.remove(1), index.add('new')], [4, false, 5]);
  });
}

test('an index whose method the model lacks opens with the default one', async () => {
  const small = await load(mini);
  const saved = (await load()).createIndex(['red wine'], { method: 'tim', type: 'adjective-noun' }).save();
  assert.ok(
    Math.abs(
      small.loadIndex(saved).search('beer', { by: 'meaning' })[0].score -
        small.similarity('beer', 'red wine'),
    ) < 0.01,
  );
});

test('the records and the classifier of format 2 open whole', async () => {
  const model = await load();
  const index = model.loadIndex(fixture(2, 'records.index'));
  assert.deepEqual(
    [...index],
    [
      { id: 'dog', title: 'Small dog', tags: ['pet', 'big ears'], legs: 4 },
      'a wooden house',
      { id: 9, title: 'Boat', body: 'The big boat is red. '.repeat(20), more: { sails: [1, null] } },
    ],
  );
  assert.deepEqual(
    [index.search('zorp', { filter: { legs: 4 }, by: 'letters' })[0].field, index.get(2), index.add('new')],
    ['title', 'a wooden house', 4],
  );
  const classifier = model.loadClassifier(fixture(2, 'tiny.classifier'));
  assert.deepEqual(
    classifier.classifyAll(['puppy', 'ship', 'green tea']).map(({ label }) => label),
    ['animal', 'vehicle', null],
  );
});
