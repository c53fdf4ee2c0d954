import assert from 'node:assert/strict';
import { test } from 'node:test';

import { load } from 'kenning';
import full from 'kenning/models/en-full';

const model = await load(full);
const METHODS = ['apt-union', 'apt-intersection', 'window-add', 'window-multiply'];
const total = (features) => features.reduce((sum, { share }) => sum + share, 0);

test('every sparse method and retrieval ranks a paraphrase first', () => {
  for (const method of METHODS) {
    for (const retrieval of ['top', 'density', 'wordnet', 'dense', 'offset']) {
      const [best] = model.rank('large city', ['eat food', 'big city', 'red wine'], {
        method,
        inference: { retrieval },
      });
      assert.equal(best.text, 'big city', `${method} ${retrieval}`);
    }
    const neighbors = model.neighbors('small house', { method });
    assert.equal(neighbors.length, 10);
    assert.equal(neighbors[0].score, model.similarity('small house', neighbors[0].text, { method }));
    assert.equal(model.similarity('?!', 'dog', { method }), 0);
    assert.ok(model.similarity('xj9000z', 'xj9000z', { method }) > 0.999);
  }
});

test('offsetting makes typed composition depend on order', () => {
  assert.ok(model.similarity('house boat', 'boat house', { method: 'apt-union' }) < 0.6);
  assert.ok(model.similarity('house boat', 'boat house', { method: 'window-add' }) > 0.999);
  assert.ok(
    model.similarity('the army won a long battle', 'troops fought a bloody war', { method: 'apt-union' }) >
      model.similarity('the army won a long battle', 'she drank green tea', { method: 'apt-union' }),
  );
});

test('shares add up to the score', () => {
  for (const method of METHODS) {
    const score = model.similarity('small house', 'little cottage', { method });
    const all = model.explain('small house', 'little cottage', { method });
    const some = model.explain('small house', 'little cottage', { method, limit: 3 });
    assert.ok(
      score > 0 &&
        Math.abs(total(all.features) - score) < 1e-4 &&
        Math.abs(total(some.features) + some.rest - score) < 1e-4,
    );
    assert.deepEqual(some.features, all.features.slice(0, 3));
  }
  assert.ok(
    Math.abs(total(model.explain('small house', { method: 'apt-intersection' }).features) - 1) < 1e-4,
  );
});

test('inference fills an intersection, and each inferred feature names its source', () => {
  const pair = ['small house', 'little cottage'];
  const [without, inferred] = [0, 30].map((neighbors) =>
    model.explain(...pair, { method: 'apt-intersection', inference: { neighbors } }),
  );
  assert.ok(inferred.featureCount > 5 * without.featureCount);
  const keys = (features) => features.map(({ path, word }) => `${path}:${word}`).sort();
  assert.deepEqual(keys(inferred.features.filter((feature) => !feature.inferred)), keys(without.features));
  for (const feature of inferred.features) assert.equal(feature.from.length > 0, feature.inferred);
});

test('a feature is worded for a person', () => {
  const { features } = model.explain('house', { method: 'apt-intersection', inference: { neighbors: 0 } });
  assert.equal(
    features.find(({ path, word }) => path === '_obj' && word === 'build').description,
    'is the object of build',
  );
});

test('a huge alpha leaves a word to itself, and merge changes an intersection', () => {
  const score = (options) => model.similarity('win battle', 'fight war', options);
  assert.ok(
    Math.abs(
      score({ method: 'apt-union', inference: { alpha: 1e6 } }) -
        score({ method: 'apt-union', inference: { neighbors: 0 } }),
    ) < 1e-3,
  );
  assert.equal(
    new Set(['add', 'min', 'product'].map((merge) => score({ method: 'apt-intersection', merge }))).size,
    3,
  );
});

test('limits and dense-only calls are refused', () => {
  assert.ok(model.similarity('big dog, '.repeat(100), 'dog', { method: 'apt-union' }) > 0);
  assert.throws(() => model.similarity('dog '.repeat(201), 'dog', { method: 'apt-union' }), {
    code: 'limit-exceeded',
  });
  assert.throws(() => model.embed('dog', { method: 'apt-union' }), { code: 'unsupported-method' });
});
