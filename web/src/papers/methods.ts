import type { Method } from 'kenning/worker';

import { answer } from '../answer.js';
import { button, card, hint, html } from '../dom.js';
import { modelWith } from '../models.js';
import { phrasePair } from '../parts/fields.js';
import { row } from '../parts/lists.js';
import { readingOf } from '../parts/reading.js';
import { bar } from '../parts/score.js';
import { state } from '../state.js';
import { type View, view } from '../view.js';

type Meanings = Partial<Record<Method, string>>;

const DENSE: Meanings = {
  auto: 'The default. Layers like Zhao’s tensor, trained on whole texts',
  add: 'The sum of the words’ vectors, so order is lost',
  multiply: 'Their product, number by number',
  tim: 'Zhao’s tensor: a learned rule for each kind of arrow in the tree',
  observed: 'A vector that the phrase earned by itself, or else the sum',
};

const SPARSE: Meanings = {
  'apt-union': 'Kober’s union: every grammatical context of either word',
  'apt-intersection': 'Kober’s intersection: only the contexts that both words have',
  'window-add': 'Every word that is seen near either',
  'window-multiply': 'Only the words that are seen near both',
};

async function scoresBy(meanings: Meanings, needed: Method): Promise<HTMLElement[]> {
  const loaded = await modelWith(needed);
  const { a, b } = state;
  const methods = (Object.keys(meanings) as Method[]).filter((method) =>
    loaded.info.methods.includes(method),
  );
  const rows = await Promise.all(
    methods.map(async (method) => {
      const score = await loaded.similarity(a, b, { method });
      const name = html('span', {}, html('code', {}, method), html('small', {}, meanings[method]));
      return html(
        'li',
        {},
        row(false, html('span', { class: 'measured' }, name, bar(Math.max(0, score))), score),
      );
    }),
  );
  return [
    html('ol', { class: 'rows' }, ...rows),
    ...(await readingOf(loaded, a, b)).notes,
    hint(`From the model “${loaded.info.name}”.`),
  ];
}

export function methodsView(): View {
  let wantsSparse = false;
  const loadSparse = () => {
    wantsSparse = true;
    sparse.refresh();
  };
  const sparse = answer(async () => [
    card(
      'A word as a list of its contexts',
      ...(wantsSparse
        ? await scoresBy(SPARSE, 'apt-union')
        : [button('Load the large model (16 MB) for four more methods', loadSparse)]),
    ),
  ]);
  const dense = answer(async () => [
    card('A word as a vector: a list of learned numbers', ...(await scoresBy(DENSE, 'tim'))),
  ]);
  return view(
    'Nine ways to combine words',
    'The same two phrases, scored by each method. Each has a scale of its own, so watch how a method changes from one pair to the next.',
    phrasePair(
      ['a', 'b'],
      [
        ['win battle', 'fight war'],
        ['chocolate milk', 'milk chocolate'],
        ['not good', 'good'],
      ],
    ),
    { element: dense.element, refresh: () => [dense, sparse].forEach(({ refresh }) => refresh()) },
    sparse.element,
  );
}
