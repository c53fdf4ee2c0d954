import assert from 'node:assert/strict';
import { test } from 'node:test';

import { load } from 'kenning';
import { loadInWorker } from 'kenning/worker';

import { mixedTexts } from '../support/texts.js';

const model = await load();
const HELP = [
  'Reset your password',
  'Request a refund',
  'Track a delivery',
  'Toggle the terminal',
  'Go to definition',
];
const best = (index, query, options) => index.search(query, { minScore: 0.3, ...options })[0];
const marked = ({ text, ranges }) => ranges.map((range) => text.slice(...range));

// With the second list, the index is too large to be scored whole.
for (const [size, others] of Object.entries({
  small: [],
  large: mixedTexts(6000).filter((text) => !text.includes('pasword')),
})) {
  const index = model.createIndex([...HELP, ...others]);

  test(`each keystroke from the third keeps the same text first, in a ${size} index`, () => {
    for (const [typed, text] of [
      ['password', HELP[0]],
      ['refund', HELP[1]],
      ['delivery', HELP[2]],
      ['toggle terminal', HELP[3]],
    ]) {
      for (let length = 3; length <= typed.length; length++)
        assert.equal(best(index, typed.slice(0, length))?.text, text, typed.slice(0, length));
    }
  });

  test(`any word may be half-typed, misspelt or another, in a ${size} index`, () => {
    const queries = ['pasword', 'money back', 'delivrey', 'tog term', 'go to def'];
    assert.deepEqual(
      queries.map((query) => best(index, query)?.text),
      HELP,
    );
    assert.equal(best(index, 'refnu').text, HELP[1]);
  });

  test(`a text scores 1 against itself, and no score leaves 0 to 1, in a ${size} index`, () => {
    for (const text of [...HELP, ...others.slice(0, 100)]) {
      for (const by of ['both', 'letters']) {
        const scores = index.search(text, { by }).map(({ score }) => score);
        assert.deepEqual(
          [scores[0], scores.at(-1) >= 0, scores],
          [1, true, scores.toSorted((a, b) => b - a)],
          text,
        );
      }
    }
  });
}

test('an empty query, or an unrelated one above 0.3, finds nothing', () => {
  const index = model.createIndex([...HELP, 'Contest rules', 'Sell your house']);
  for (const by of ['both', 'meaning', 'letters'])
    assert.deepEqual([index.search('', { by }), index.search(' ?', { by })], [[], []]);
  for (const query of ['volcano', 'a volcano', 'qzxv', 'content'])
    assert.equal(best(index, query), undefined, query);
  assert.deepEqual(index.search('horse', { by: 'letters' }), []);
});

const filler = 'The page is drawn again whenever its state has changed. '.repeat(12);
const PAGES = [
  {
    id: 'labels',
    title: 'Form labels',
    body: `${filler}🙂 Café: set label.htmlFor to the id of the input. ${filler}`,
    section: 'forms',
    tags: ['a11y', 'dom'],
  },
  {
    id: 'html',
    title: 'HTML for beginners',
    body: 'What tags are for.',
    section: 'basics',
    tags: [],
    stars: 5,
  },
  {
    id: 'errors',
    title: 'Common errors',
    body: `${filler}It says: Cannot read properties of undefined. ${filler}`,
    section: 'basics',
    draft: false,
  },
  {
    id: 7,
    title: 'Undefined properties',
    body: 'You can read them, but cannot change them.',
    section: 'objects',
    more: { deep: [1, null] },
  },
];
const pagesIndex = () => model.createIndex(PAGES, { fields: { title: 3, body: 1, tags: 2 } });

test('an identifier or a message is found in its passage, with ranges in string offsets', () => {
  const index = pagesIndex();
  for (const query of ['htmlFor', 'htmlfor', 'label.htmlFor'])
    assert.deepEqual([best(index, query).id, best(index, query).field], ['labels', 'body']);
  const hit = best(index, 'htmlFor');
  assert.deepEqual(
    [marked(hit), hit.record, hit.text.length <= 320, PAGES[0].body.includes(hit.text)],
    [['htmlFor'], PAGES[0], true, true],
  );
  assert.deepEqual(marked(best(index, 'cafe inp')), ['Café', 'input']);
  assert.equal(best(index, '"Cannot read properties of undefined"').id, 'errors');
  assert.deepEqual(
    index
      .search('page drawn')
      .map(({ id }) => id)
      .slice(0, 2)
      .sort(),
    ['errors', 'labels'],
  );
  assert.equal(index.search('page drawn').length, PAGES.length);
});

test('a heavier field comes first, and words may be spread over a record', () => {
  const records = [
    { id: 1, name: 'violin', tags: ['music', 'guitar'] },
    { id: 2, name: 'guitar', tags: ['music', 'rock'] },
  ];
  const first = (fields, query) => model.createIndex(records, { fields }).search(query)[0].id;
  assert.deepEqual([first({ name: 3, tags: 1 }, 'guitar'), first({ name: 1, tags: 3 }, 'guitar')], [2, 1]);
  assert.equal(first({ name: 1, tags: 1 }, 'rock music'), 2);
});

test('records are kept whole, and can be got, replaced, removed and listed', () => {
  const index = pagesIndex();
  assert.deepEqual([[...index], index.get(7), index.get('7')], [PAGES, PAGES[3], undefined]);
  const changed = { id: 'html', title: 'Zebra crossings', '"odd\n': ['\\\u0001', 2, true] };
  assert.deepEqual(
    [
      index.set(changed),
      index.set({ id: 'new', title: 'Yaks' }),
      index.remove('errors'),
      index.remove('errors'),
    ],
    [1, 4, true, false],
  );
  assert.deepEqual(
    [best(index, 'zebra').record, index.search('beginners', { by: 'letters' })],
    [changed, []],
  );
  const saved = index.save();
  assert.doesNotMatch(Buffer.from(saved).toString(), /beginners|says/i);
  const again = model.loadIndex(saved);
  assert.deepEqual(
    [[...again], again.search('form'), again.save(), again.add('text')],
    [[...index], index.search('form'), saved, 5],
  );
});

test('a bad record is refused by its cause, and changes nothing', () => {
  const index = pagesIndex();
  const before = index.save();
  for (const [item, message] of [
    [{ title: 'a' }, /id/],
    [{ id: 7 }, /two items have the id 7/],
    [{ id: 9, title: {} }, /"title" must be/],
    [{ id: 9, big: 1n }, /"big"/],
  ])
    assert.throws(() => index.add([{ id: 8, title: 'fine' }, item]), { code: 'invalid-argument', message });
  assert.throws(() => index.set({ id: 7, title: 'fine', body: true }), { code: 'invalid-argument' });
  assert.deepEqual(index.save(), before);
  assert.throws(() => model.createIndex(PAGES), /no record has the field "text".*"title"/);
  for (const weight of [0, -1, NaN, '1', undefined])
    assert.throws(() => model.createIndex([], { fields: { title: weight } }), { code: 'invalid-argument' });
});

test('a filter is applied before the limit, and a narrow one is exact', () => {
  const ids = (filter) =>
    pagesIndex()
      .search('form', { filter })
      .map(({ id }) => id)
      .sort();
  assert.deepEqual(
    [
      { section: 'basics' },
      { section: ['forms', 'objects'] },
      { tags: 'dom' },
      { section: 'basics', stars: 5 },
      { draft: false },
      { stars: '5' },
      { section: [] },
    ].map(ids),
    [['errors', 'html'], [7, 'labels'], ['labels'], ['html'], ['errors'], [], []],
  );
  const records = mixedTexts(20_000).map((text, id) => ({ id, text, shelf: id % 500, half: id % 2 }));
  const index = model.createIndex(records);
  const narrow = model.createIndex(records.filter(({ shelf }) => shelf === 3));
  const found = (own, options) =>
    own.search('green garden', { by: 'meaning', ...options }).map(({ id }) => id);
  assert.deepEqual(found(index, { filter: { shelf: 3 } }), found(narrow));
  assert.deepEqual(
    index.search('gard', { filter: { half: 1 } }).map(({ record }) => record.half),
    Array(10).fill(1),
  );
});

test('synonyms work both ways, inflected and half-typed, and are saved', () => {
  const texts = ['Blorp settings', 'Invoice history', 'Garden tools'];
  const index = model.loadIndex(
    model
      .createIndex(texts, {
        synonyms: [
          ['control panel', 'blorp'],
          ['invoice', 'zib'],
        ],
      })
      .save(),
  );
  assert.deepEqual(
    ['control panels', 'control pa', 'zib'].map((query) => marked(best(index, query, { by: 'letters' }))),
    [['Blorp'], ['Blorp'], ['Invoice']],
  );
});

test('by meaning, a long text is scored whole, as similarity scores it', () => {
  const index = model.createIndex([PAGES[0].body]);
  const { text, score } = index.search('forms', { by: 'meaning' })[0];
  assert.deepEqual(
    [text, Math.abs(score - model.similarity('forms', text)) < 0.01, index.search(text)[0].score],
    [PAGES[0].body, true, 1],
  );
});

test('a vector is a query, for search and for neighbours of one kind', () => {
  const [king, man, woman] = model.embedAll(['king', 'man', 'woman']);
  const words = model
    .neighbors(
      king.map((value, i) => 3 * (value - man[i] + woman[i])),
      { kind: 'word', limit: 3 },
    )
    .map(({ text }) => text);
  assert.ok(words.includes('queen'), String(words));
  assert.ok(model.neighbors('dog', { kind: 'phrase' }).every(({ text }) => /[ -]/.test(text)));
  const index = model.createIndex(HELP);
  assert.deepEqual(
    index.search([...model.embed('money')]),
    index
      .search('money', { by: 'meaning' })
      .map((hit, i) => ({ ...hit, score: index.search([...model.embed('money')])[i].score })),
  );
  for (const vector of [[1, 2], Array(256).fill(NaN)])
    assert.throws(() => index.search(vector), { code: 'invalid-argument' });
  assert.equal(index.search('refund')[0].text, HELP[1]);
});

test('cost follows the live size, whatever has been removed', async () => {
  const own = await load();
  const index = own.createIndex([], { method: 'add' });
  const churn = (from, to) => {
    for (let id = from; id < to; id++) {
      index.set({ id, text: `parcel ${id}` });
      index.remove(id - 1000);
    }
    return [own.heapBytes, index.size];
  };
  assert.deepEqual(churn(0, 10_000), churn(10_000, 60_000));
  assert.ok(index.save().length < 500_000);
  assert.equal(index.search('59999')[0].id, 59_999);
});

test('the worker gives the same records and results', async () => {
  const remote = await loadInWorker();
  const index = await remote.loadIndex(pagesIndex().save());
  const listed = [];
  for await (const record of index) listed.push(record);
  assert.deepEqual(
    [listed, await index.get(7), await index.search('htmlF', { filter: { tags: 'dom' } })],
    [PAGES, PAGES[3], pagesIndex().search('htmlF', { filter: { tags: 'dom' } })],
  );
  await remote.dispose();
});

test('of records with the same tag, the one whose title fits comes first', () => {
  const records = ['thermometer', 'thunder cloud'].map((title) => ({ id: title, title, tags: ['weather'] }));
  assert.equal(
    model.createIndex(records, { fields: { title: 3, tags: 1 } }).search('rainy weather')[0].id,
    'thunder cloud',
  );
});
