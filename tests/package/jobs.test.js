import assert from 'node:assert/strict';
import { test } from 'node:test';

import { load } from 'kenning';
import mini from 'kenning/models/en-mini';
import { loadInWorker } from 'kenning/worker';

import { mixedTexts } from '../support/texts.js';

const model = await load();
const groupsOf = (texts, options) =>
  model
    .createIndex(texts)
    .duplicates(options)
    .map((group) => group.map(({ index }) => index));
const areDuplicates = (pair, options) => groupsOf(pair.split(' / '), options).length === 1;

test('texts that disagree on a detail are not duplicates, however much else they share', () => {
  const lead = 'When the nightly report for the regional sales team is ready, ';
  for (const pair of [
    'send 25 copies / send 26 copies',
    'send two copies / send three copies',
    'close ticket AB-12 / close ticket AC-12',
    'mail it to Boston / mail it to Denver',
    'mail it to boston / mail it to denver',
    'print it / do not print it',
    'print it with charts / print it without charts',
    'turn the alarm on / turn the alarm off',
    'mark it valid / mark it invalid',
    'print it on Monday / print it on Friday',
    'copy it from the server to the laptop / copy it to the server from the laptop',
    'convert dollars to euros / convert euros to dollars',
    'order 3 desks and 5 chairs / order 5 desks and 3 chairs',
    'file it under Aug / file it under Oct',
    'ship the ZX40i / ship the ZX40',
    'ship the ZX40i / ship the ZX40a',
    'ship the 77GMS / ship the 77GM',
    'ship the QP20XL / ship the QP20XLRT',
    'run sync_forum today / run sync_url',
    'convert it to Java / convert it to JavaScript',
    'copy server -> laptop / copy laptop -> server',
  ]) {
    const long = pair.replace(/^|(?<= \/ )/g, lead);
    assert.deepEqual(
      [
        areDuplicates(long),
        areDuplicates(long, { minScore: 0.5 }),
        areDuplicates(long, { minScore: 0.7, ignoreDetails: true }),
      ],
      [false, false, true],
      pair,
    );
  }
  for (const pair of [
    'Acme cordless drill kit / Acme cordless drill kit plus',
    'Java Developer / Rust Developer',
    'Model S floor mats / Model X floor mats',
  ])
    assert.equal(areDuplicates(pair), false, pair);
});

test('two fillings of one template are not duplicates, unless they mean the same', () => {
  const lead = 'When the nightly report for the regional sales team is ready, order a new';
  assert.deepEqual(groupsOf(['printer', 'laptop', 'sofa', 'couch'].map((thing) => `${lead} ${thing}`)), [
    [2, 3],
  ]);
});

test('rewordings, abbreviations and formatting are duplicates', () => {
  for (const pair of [
    'I want to cancel my subscription / Please cancel my subscription',
    'Acme Widgets, Inc. / ACME WIDGETS',
    'Asst. Store Mgr / Assistant Store Manager',
    'Chief Technology Officer / CTO',
    'Ask Human Resources for the form / Ask HR for the form',
    'Send it to the General Electric office / Send it to the GE office',
    'Kettle 1.7L (steel) / steel kettle, 1.7 l',
    'two bedroom apartment / 2 bedroom apartment',
    'reset my pasword / Reset my password!',
    'The strike is in its third day / The strike is in its 3rd day',
    'Children are playing tennis on a tennis court / Children are on a tennis court playing tennis',
  ])
    assert.ok(areDuplicates(pair), pair);
});

test("a letter's greeting and sign-off are no part of what it says", () => {
  const plain = 'Where is my parcel? It is late.';
  assert.deepEqual(groupsOf([`Hello,\r\n\r\n${plain}\r\n\r\nKind regards,\r\nSam Doe`, plain]), [[0, 1]]);
  assert.deepEqual(
    groupsOf([
      `${plain}\nThanks,\norder 17`,
      `${plain}\nThanks,\norder 18`,
      'Hi,\nThanks,\nSam',
      'Hi,\nThanks,\nRobin',
    ]),
    [],
  );
});

test("each member is a duplicate of its group's first, which is its earliest", () => {
  const texts = mixedTexts(12_000, 3, 3);
  const groups = model.createIndex(texts).duplicates();
  const members = groups.flat().map(({ index }) => index);
  assert.deepEqual(
    [new Set(members).size, members.length >= texts.length - new Set(texts).size],
    [members.length, true],
  );
  for (const [first, ...rest] of groups.filter((_, i) => i % 10 === 0)) {
    for (const { text, index, score } of rest.slice(-3))
      assert.ok(index > first.index && score >= 0.85 && groupsOf([first.text, text]).length === 1, text);
  }
  assert.deepEqual(groupsOf(['', '', '?', 'Dog', 'dog!'], { minScore: 1 }), [[3, 4]]);
});

test('records are duplicates by all of their fields', () => {
  const records = [
    { id: 'a', name: 'Lamp', size: '2 m' },
    { id: 'b', name: 'Lamp', size: '3 m' },
    { size: '2m', name: 'lamp', id: 'c' },
  ];
  assert.deepEqual(
    model
      .createIndex(records, { fields: { name: 2, size: 1 } })
      .duplicates()
      .map((group) => group.map(({ id }) => id)),
    [['a', 'c']],
  );
});

const RIGHT = [
  'Acme X200 cordless drill',
  'Acme X300 cordless drill',
  'Stainless steel kettle',
  'date of birth',
];
const indexesOf = (matches) => matches.map((match) => match?.index ?? null);

test('match gives each text its partner, or null', () => {
  const left = ['ACME drill X-300', 'steel kettel', 'birthday', 'volcano', '', 'acme x200'];
  assert.deepEqual(indexesOf(model.match(left, RIGHT)), [1, 2, 3, null, null, 0]);
  assert.ok(model.match(['volcano'], RIGHT, { minScore: 0 })[0].score < 0.3);
  assert.deepEqual(
    [model.match([], RIGHT), model.match(['a'], []), model.match([RIGHT[2]], RIGHT)],
    [[], [null], [{ text: RIGHT[2], index: 2, score: 1 }]],
  );
});

test('a weak match that others tie with is none, unless they are its copies', () => {
  const countries = ['Germany', 'Austria', 'Netherlands', 'Switzerland', 'China', 'South Korea'];
  assert.deepEqual(indexesOf(model.match(['France', 'Holland', 'Japan'], countries)), [null, 2, null]);
  assert.deepEqual(indexesOf(model.match(['DOB'], ['date of birth', 'date of birth', 'salary'])), [0]);
});

test('many may share a partner, unless it is unique', () => {
  const left = ['kettle', 'Stainless steel kettle', 'steel kettle'];
  assert.deepEqual(
    [indexesOf(model.match(left, RIGHT)), indexesOf(model.match(left, RIGHT, { unique: true }))],
    [
      [2, 2, 2],
      [null, 2, null],
    ],
  );
  const shared = indexesOf(
    model.match(Array(300).fill('garden'), mixedTexts(200), { unique: true, minScore: 0 }),
  );
  assert.deepEqual(
    shared.filter((index) => index !== null).sort((a, b) => a - b),
    [...Array(200).keys()],
  );
});

test('a long list is matched as well as a short one', () => {
  const right = [...new Set(mixedTexts(30_000, 5, 8))];
  const left = right.filter((text, i) => i % 50 === 0 && text.split(' ').length > 4);
  const found = model
    .match(
      left.map((text) => `${text.toUpperCase()} item`),
      right,
    )
    .filter((match, i) => match?.text === left[i]);
  assert.ok(found.length > 0.95 * left.length, `${found.length} of ${left.length}`);
});

const EXAMPLES = [
  ['billing', 'I was charged twice'],
  ['billing', 'update my credit card'],
  ['access', 'I cannot log in'],
  ['access', 'forgot my password'],
  ['shipping', 'my parcel is late'],
].map(([label, text]) => ({ text, label }));
const labelsOf = (classifier, texts) => classifier.classifyAll(texts).map(({ label }) => label);

test('a classifier learns from one example a label, and refuses most else', () => {
  const router = model.createClassifier(EXAMPLES);
  assert.deepEqual(
    labelsOf(router, [
      'refund the second payment',
      'locked out of my account',
      'the delivery never came',
      'do you sell umbrellas',
      '',
    ]),
    ['billing', 'access', 'shipping', null, null],
  );
  assert.ok(labelsOf(router, mixedTexts(200)).filter((label) => label === null).length > 140);
  const { label, confidence, ranking } = router.classify('charged again');
  assert.deepEqual(
    [ranking[0], ranking.length, router.labels],
    [{ label, confidence }, 3, ['billing', 'access', 'shipping']],
  );
  assert.ok(confidence > 0.8 && ranking.reduce((sum, guess) => sum + guess.confidence, 0) <= 1.0001);
});

test('examples labelled null teach "none of these", and any string is a label', () => {
  const text = 'my train is late';
  assert.equal(model.createClassifier(EXAMPLES).classify(text).label, 'shipping');
  assert.equal(
    model.createClassifier([...EXAMPLES, { text: 'the train is delayed', label: null }]).classify(text).label,
    null,
  );
  assert.deepEqual(
    labelsOf(
      model.createClassifier([
        { text: 'dog', label: '' },
        { text: 'car', label: 'null' },
      ]),
      ['puppy', 'truck'],
    ),
    ['', 'null'],
  );
  for (const bad of [[], [{ text: 'a', label: null }], [{ text: 'a' }], [{ label: 'a' }], ['a'], [null]])
    assert.throws(() => model.createClassifier(bad), { code: 'invalid-argument' });
});

test('a classifier saves and loads, under any model', async () => {
  const router = model.createClassifier(EXAMPLES);
  const saved = router.save();
  assert.deepEqual(model.loadClassifier(saved).classify('my card'), router.classify('my card'));
  assert.equal((await load(mini)).loadClassifier(saved).classify('my card').label, 'billing');
  assert.throws(() => model.loadIndex(saved), { code: 'wrong-format' });
  assert.throws(() => model.loadClassifier(model.createIndex(['a']).save()), { code: 'wrong-format' });
  router.dispose();
  assert.throws(() => router.classify('a'), { code: 'disposed' });
});

const TOPICS = [
  ['fresh fruit salad', 'ripe banana', 'apple and pear', 'sweet fruit'],
  ['used car', 'car repair', 'truck engine', 'driving a van'],
  ['jazz music', 'guitar song', 'piano music', 'a rock concert'],
];

test('cluster finds the themes, their count and their names, repeatably', () => {
  const themes = model.cluster([...TOPICS.flat(), '']);
  assert.deepEqual(
    themes.map(({ members }) => members.map(({ text }) => text).sort()).sort(),
    TOPICS.map((topic) => topic.toSorted()).sort(),
  );
  assert.deepEqual(
    [themes.map(({ name }) => name).sort(), model.cluster([...TOPICS.flat(), ''])],
    [['car', 'fruit', 'music'], themes],
  );
  const sizes = (texts, count) => model.cluster(texts, { count }).map(({ members }) => members.length);
  assert.deepEqual(
    [sizes([]), sizes(['a dog']), sizes(['dog', 'dog', 'dog'], 2), sizes(['dog', 'car'], 5)],
    [[], [1], [3], [1, 1]],
  );
  const many = sizes(mixedTexts(5000), 7);
  assert.deepEqual(
    [many.length, many.reduce((sum, size) => sum + size), many],
    [7, 5000, many.toSorted((a, b) => b - a)],
  );
  assert.throws(() => sizes(['a'], 0), { code: 'invalid-argument' });
  assert.deepEqual(sizes(['a'], 1000), [1]);
  assert.throws(() => sizes(['a'], 1001), { code: 'limit-exceeded' });
});

test('key phrases are as written, and repeat nothing', async () => {
  const text =
    'The battery life of this laptop is poor. Battery life matters, and the USB-C charger broke. The charger was new.';
  const phrases = model.keyPhrases(text).map((phrase) => phrase.text.toLowerCase());
  assert.deepEqual(
    [
      phrases.filter((phrase) => /battery/.test(phrase)).length,
      phrases.filter((phrase) => /charger/.test(phrase)).length,
    ],
    [1, 1],
  );
  assert.ok(phrases.every((phrase) => text.toLowerCase().includes(phrase)));
  assert.deepEqual([model.keyPhrases(text, { limit: 1 }).length, model.keyPhrases('')], [1, []]);
  const small = await load(mini);
  assert.throws(() => small.keyPhrases(text), { code: 'unsupported-method' });
});

test('each job gives the same in the worker', async () => {
  const remote = await loadInWorker();
  for (const [method, ...args] of [
    ['match', ['kettle'], RIGHT],
    ['cluster', new Set(TOPICS.flat())],
    ['keyPhrases', 'a red wine glass'],
  ])
    assert.deepEqual(await remote[method](...args), model[method](...args));
  const router = await remote.loadClassifier(await (await remote.createClassifier(EXAMPLES)).save());
  assert.deepEqual(
    [router.labels.length, await router.classify('my card')],
    [3, model.createClassifier(EXAMPLES).classify('my card')],
  );
  await remote.dispose();
});
