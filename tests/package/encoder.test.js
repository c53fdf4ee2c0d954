// What the default score makes of text as people type it.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { load } from 'kenning';
import full from 'kenning/models/en-full';
import miniFile from 'kenning/models/en-mini';

import { mixedTexts } from '../support/texts.js';

const [model, mini] = [await load(), await load(miniFile)];
const total = (features) => features.reduce((sum, { share }) => sum + share, 0);

/** Each line is two texts with a slash between. */
function assertScores(holds, lines) {
  const scored = lines.map((line) => [line, model.similarity(...line.split(' / '))]);
  assert.deepEqual(
    scored.filter(([, score]) => !holds(score)),
    [],
  );
}

function assertNearer(triples) {
  for (const [text, near, far] of triples)
    assert.ok(model.similarity(text, near) > model.similarity(text, far), `${text}: ${near} / ${far}`);
}

test('joined words and units score as their spaced forms do', () =>
  assertScores(
    (score) => score > 0.999,
    [
      'resetPassword / reset password',
      'emailAddress / email address',
      'iPhone15 / iPhone 15',
      'node.js / node js',
      'nodejs / node js',
      'tshirt / t shirt',
      'signup / sign up',
      'orderTotal / order total',
      '128GB / 128 GB',
      '5mg / 5 mg',
      '750ml / 750 ml',
    ],
  ));

test('capitals throughout, or on each word, change nothing', () => {
  for (const text of [...mixedTexts(200), 'it is a gift for us', 'who am i']) {
    const title = text.replace(/(?<=^| )\p{Ll}/gu, (letter) => letter.toUpperCase());
    for (const other of [title, text.toUpperCase()]) assert.ok(model.similarity(text, other) > 0.999, other);
  }
});

test('signs, points, codes and names that look like small words are kept apart', () =>
  assertScores(
    (score) => score < 0.9,
    [
      '-5 / 5',
      '5% / 5',
      'take .5 mg / take 5 mg',
      '2024-01-02 / 2024-02-01',
      '-12 degrees / 12 degrees',
      'XK-4821 / XK-4812',
      'IT Manager / Manager',
      'Vitamin A / Vitamin',
      'UPS / up',
      '.NET / net',
      'US / us',
    ],
  ));

test("typos, today's words, known parts and emoji have meanings", () => {
  assertScores(
    (score) => score > 0.9,
    ['ordr status / order status', 'chep flite / cheap flight', 'paymnt adress / payment address'],
  );
  assertScores(
    (score) => score > 0.35,
    ['microservice / service', '🎉 / party', '🍕 / pizza', '🚲 / bicycle'],
  );
  assertScores((score) => score < 0.3, ['I want a refund 😡😡😡 / the app is slow 😡😡😡']);
  const { tokens } = model.analyze('dropdown tooltip logout webhook unsubscribe resend kubernetes tiktok');
  assert.ok(tokens.every(({ known, correction }) => known && !correction));
  assert.ok(
    model.analyze('debounce useId signin autopay Venmo passw').tokens.every(({ correction }) => !correction),
  );
});

test('everyday paraphrases are related', () => {
  assertScores(
    (score) => score > 0.4,
    ['log in / sign in', 'Cannot log in / Unable to sign in', 'preferences / settings'],
  );
  assertNearer([['log in', 'sign in', 'log out']]);
});

test('a paraphrase in other terms is related', () =>
  assertScores((score) => score > 0.4, ['where is my order / track my package']));

test(
  'an unknown word with a prefix and a clipped stem is related to it',
  { todo: 'the bundled encoder gives 0.32' },
  () => assertScores((score) => score > 0.4, ['unpausable / pause']),
);

test('direction and order count, and a passive stays near its active', () => {
  const triples = [
    ['flight from London to Paris', 'flight to Paris from London', 'flight from Paris to London'],
    ['USD to EUR', 'from USD to EUR', 'EUR to USD'],
    ['miles to kilometers', 'from miles to kilometers', 'kilometers to miles'],
    ['chocolate milk', 'milk with chocolate', 'milk chocolate'],
    ['dog bites man', 'man is bitten by dog', 'man bites dog'],
  ];
  assertNearer([
    ...triples,
    ['the cat chased the mouse', 'the mouse was chased by the cat', 'the mouse chased the cat'],
  ]);
  assertScores(
    (score) => score < 0.85,
    triples.map(([text, , reversed]) => `${text} / ${reversed}`),
  );
});

test('negation and particles count', () => {
  assertScores((score) => score > 0.6, ['bad / not good', 'the room is not clean / the room is dirty']);
  assertScores(
    (score) => score < 0.8,
    ['volume up / volume down', 'with charger / without charger', 'zoom in / zoom out'],
  );
  assertNearer([['the shop is not open', 'the shop is closed', 'the shop is open']]);
});

test('a harmless word has no sexual neighbours', () => {
  for (const query of ['cat', 'kitten', 'girl', 'toy', 'massage', 'teen']) {
    for (const { text } of model.neighbors(query, { limit: 60 }))
      assert.doesNotMatch(text, /\bsex|porn|erotic|pussy\b|dildo/);
  }
});

test('explain splits the very score among pairs of words, on every model', async () => {
  const texts = [...mixedTexts(60), mixedTexts(40, 3).join(', '), '', '?!'];
  for (const [explainer, options] of [[model], [mini], [await load(full)], [model, { method: 'add' }]]) {
    texts.forEach((text, i) => {
      const pair = [text, texts.at(i - 1)];
      const all = explainer.explain(...pair, options);
      const some = explainer.explain(...pair, { ...options, limit: 2 });
      assert.equal(all.score, explainer.similarity(...pair, options));
      assert.ok(
        Math.abs(total(all.features) - all.score) < 1e-4 &&
          Math.abs(total(some.features) + some.rest - all.score) < 1e-4,
        text,
      );
      assert.deepEqual([some.features, some.featureCount], [all.features.slice(0, 2), all.features.length]);
    });
  }
  assert.deepEqual(model.explain('a Cheap hotel', 'the affordable flight').features[0].words, [
    'Cheap',
    'affordable',
  ]);
  assert.ok(Math.abs(total(model.explain('small house').features) - 1) < 1e-4);
});

test('en-full has the vectors of en, and en-mini refuses only what needs the parser', async () => {
  const other = await load(full);
  assert.deepEqual(
    [other.info.fingerprint, other.embed('a small house')],
    [model.info.fingerprint, model.embed('a small house')],
  );
  assert.notEqual(mini.info.fingerprint, model.info.fingerprint);
  assert.equal(model.info.types.length, 6);
  assert.deepEqual(mini.info.methods, ['auto', 'add', 'multiply']);
  assert.equal(mini.rank('cheap flight', ['red wine', 'low airfare'])[0].index, 1);
  assert.equal(mini.neighbors('dog').length, 10);
  for (const call of [
    () => mini.analyze('a dog'),
    () => mini.analyze(''),
    () => mini.embed('a', { method: 'tim' }),
    () => mini.createIndex([], { method: 'observed' }),
  ])
    assert.throws(call, { code: 'unsupported-method' });
});

test('a vector is the same to the bit, whatever the model has read before', async () => {
  const [fresh, texts] = [await load(), mixedTexts(150, 5)];
  const first = fresh.embedAll(texts);
  fresh.embedAll(mixedTexts(5000, 6));
  assert.deepEqual(fresh.embedAll(texts), first);
});

test('a word that is repeated is told apart by its position', () => {
  const { features } = model.explain('dog eats dog', 'dog');
  assert.deepEqual(features.map(({ positions }) => positions).sort(), [
    [0, 0],
    [1, 0],
    [2, 0],
  ]);
});
