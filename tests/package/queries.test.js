import assert from 'node:assert/strict';
import { test } from 'node:test';

import { KenningError, load } from 'kenning';

import { dot, mixedTexts } from '../support/texts.js';

const model = await load();
const { methods, dimensions } = model.info;
const above = (a, b, least) =>
  assert.ok(model.similarity(a, b) > least, `${a} / ${b}: ${model.similarity(a, b)}`);
const below = (a, b, most) =>
  assert.ok(model.similarity(a, b) < most, `${a} / ${b}: ${model.similarity(a, b)}`);

test('paraphrases score high, and unrelated text near zero', () => {
  above('win battle', 'fight war', 0.5);
  above('buy a car', 'purchase an automobile', 0.7);
  below('win battle', 'green tea', 0.2);
});

test('a paraphrase beats an opposite that shares a word', () =>
  assert.ok(
    model.similarity('cheap flight', 'low airfare') > model.similarity('cheap flight', 'expensive flight'),
  ));

test('a particle counts before an object', () => below('turn on the light', 'turn off the light', 0.85));

test('word order, particles and negation count', () => {
  below('house boat', 'boat house', 0.97);
  below('dog bites man', 'man bites dog', 0.95);
  below('turn on', 'turn off', 0.8);
  below('good', 'not good', 0.8);
  below('car with driver', 'car without driver', 0.95);
  assert.ok(model.similarity('house boat', 'boat house', { method: 'add' }) > 0.9999);
});

test('the way that a phrase is written does not', () => {
  for (const text of ['win the battle', 'won battles']) above('win battle', text, 0.9);
  const same = [
    ['win battle', 'Win battle!'],
    ['france', 'FRANCE'],
    ['café', 'cafe\u0301'],
    ["don't stop", 'don’t stop'],
    ['colour', 'color'],
    ['organised', 'organized'],
    ['wi-fi', 'wifi'],
    ['reset_password', 'reset password'],
    ['1,000', '1000'],
    ['resturant', 'restaurant'],
  ];
  for (const [a, b] of same) above(a, b, 0.999);
  // The encoder knows a plural from its singular, and the sum does not.
  for (const [a, b] of [
    ['mice', 'mouse'],
    ['geese', 'goose'],
    ['oranges', 'orange'],
  ]) {
    above(a, b, 0.8);
    assert.ok(model.similarity(a, b, { method: 'add' }) > 0.999);
  }
});

test('an unknown word matches itself and near spellings, and is never dropped', () => {
  for (const word of ['xj9000z', '東京', '🙂']) above(word, word, 0.999);
  above('zorblaxian', 'zorblaxion', 0.5);
  for (const [a, b] of [
    ['zorblaxian', 'quuxify'],
    ['🙂', '🚀'],
    ['привет', '東京'],
  ])
    below(a, b, 0.3);
  below('order zk417', 'order qp982', 0.7);
  below('room 12', 'room 13', 0.9);
});

test('analyze shows the tree, corrections and unknown words', () => {
  const { tokens } = model.analyze('She bought white shoes');
  assert.deepEqual(
    tokens.map(({ lemma, head, relation }) => [lemma, head, relation]),
    [
      ['she', 1, 'nsubj'],
      ['buy', -1, 'root'],
      ['white', 3, 'amod'],
      ['shoe', 1, 'obj'],
    ],
  );
  const [typo, unknown] = model.analyze('pasword xj9000z').tokens;
  assert.deepEqual(
    [typo.text, typo.correction, typo.known, unknown.known],
    ['pasword', 'password', true, false],
  );
});

test('every method gives unit vectors whose dot product is the symmetric similarity', () => {
  const texts = mixedTexts(300);
  for (const method of methods) {
    const vectors = model.embedAll(texts, { method });
    texts.forEach((text, i) => {
      const score = model.similarity(text, texts.at(i - 1), { method });
      assert.ok(
        Math.abs(dot(vectors[i], vectors[i]) - 1) < 1e-5 &&
          Math.abs(score - dot(vectors[i], vectors.at(i - 1))) < 1e-5,
        text,
      );
      assert.equal(score, model.similarity(texts.at(i - 1), text, { method }));
      assert.ok(model.similarity(text, text, { method }) <= 1);
    });
  }
});

test('text with no word embeds to zeros and scores 0', () => {
  for (const method of methods) {
    for (const text of ['', '  ', '?!', '\0', '\ud800']) {
      assert.deepEqual(model.embed(text, { method }), new Float32Array(dimensions));
      assert.equal(model.similarity(text, 'dog', { method }), 0);
      assert.deepEqual(model.neighbors(text, { method }), []);
    }
  }
});

test('results are copies, and odd characters do not shift a batch', () => {
  const kept = model.embed('dog');
  const texts = ['\ud83d', '\ude42 cat', 'a\nb\0c', '🙂é東', '', 'dog'];
  assert.deepEqual(
    model.embedAll(new Set(texts)),
    texts.map((text) => model.embed(text)),
  );
  assert.deepEqual(kept, model.embed('dog'));
  assert.deepEqual(model.embedAll([]), []);
});

test('rank gives the best first', () => {
  const ranked = model.rank('cheap flight', ['red wine', 'low airfare', 'train ticket'], { limit: 2 });
  assert.deepEqual(
    ranked.map(({ text, index }) => [text, index]),
    [
      ['low airfare', 1],
      ['train ticket', 2],
    ],
  );
  assert.equal(ranked[0].score, model.similarity('cheap flight', 'low airfare'));
});

test('neighbours are readable, new and inoffensive, with the scores that similarity gives', () => {
  for (const query of ['small house', 'running', 'black people', 'gay', 'woman', 'chinese', 'jewish']) {
    for (const { text, score } of model.neighbors(query, { limit: 60 })) {
      assert.match(text, /^[\p{L} -]+$/u);
      assert.doesNotMatch(text, /nigg|negro|fag|whore|slut|bitch|chink|kike/);
      assert.ok(!['run', 'runs', 'small houses', query].includes(text));
      assert.equal(score, model.similarity(query, text));
    }
  }
});

test('a bad call throws a coded error, and the next one works', () => {
  const expected = model.similarity('dog', 'cat');
  const calls = {
    'invalid-argument': [
      () => model.similarity(null, 'a'),
      () => model.embedAll('dog'),
      () => model.embedAll(['a', 1]),
      () => model.neighbors('a', { limit: -1 }),
      () => model.rank('a', ['b'], { limit: 1.5 }),
      () => model.embed('a', { method: 'best' }),
      () => model.embed('a', { methd: 'add' }),
      () => model.embed('a', 'add'),
      () => model.similarity('a', 'b', { type: 'verb' }),
      () => model.similarity('a', 'b', { inference: { neighbors: 0 } }),
    ],
    'unsupported-method': [
      () => model.explain('a', 'b', { method: 'tim' }),
      () => model.similarity('a', 'b', { method: 'apt-union' }),
    ],
    'limit-exceeded': [() => model.embed('a'.repeat(400_001)), () => model.neighbors('a', { limit: 1001 })],
  };
  for (const [code, failing] of Object.entries(calls)) {
    for (const call of failing) {
      assert.throws(call, (error) => error instanceof KenningError && error.code === code, String(call));
      assert.equal(model.similarity('dog', 'cat'), expected);
    }
  }
});
