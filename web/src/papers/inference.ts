import type { Explanation, Feature, WorkerModel } from 'kenning/worker';

import { answer } from '../answer.js';
import { card, counted, hint, html, terms } from '../dom.js';
import { modelWith } from '../models.js';
import { codeCard, quoted, timed } from '../parts/code.js';
import { checkbox, labelled, phrasePair } from '../parts/fields.js';
import { paged, row } from '../parts/lists.js';
import { readingOf } from '../parts/reading.js';
import { bar, headline } from '../parts/score.js';
import { onChange, state, update } from '../state.js';
import { type View, view } from '../view.js';

const MOST_NEIGHBORS = 60; // As many as en-full lists for a word.
const SHOWN = 6;
const OFFSET_ROWS = 3;

function drawContext({ description, word, share, inferred, from }: Feature, largest: number): HTMLElement {
  const origin = inferred ? `inferred from ${from.join(' and ')}` : 'seen in the corpus';
  const text = html(
    'span',
    {},
    description.slice(0, -word.length),
    html('b', {}, word),
    html('small', {}, origin),
  );
  return row(
    false,
    html('span', { class: 'measured' }, text, bar(share / largest, 0, inferred ? 'inferred' : '')),
  );
}

function column(title: string, { score, features }: Explanation, nothing: string): HTMLElement {
  const largest = features[0]?.share ?? 0;
  return card(
    title,
    headline(score, counted(features.length, 'shared context')),
    features.length > 0 && hint('Each phrase is something that…'),
    features.length > 0
      ? paged(features, SHOWN, (feature) => drawContext(feature, largest))
      : html('p', { class: 'nothing' }, nothing),
  );
}

/** How a dependent's contexts become its head's, if the phrase has two words that show it. */
async function offsetCard(model: WorkerModel, phrase: string): Promise<HTMLElement | false> {
  const { tokens } = await model.analyze(phrase);
  const dependent = tokens.find((token) => token.type && token.known);
  const head = dependent && tokens[dependent.head];
  if (!dependent || !head) return false;
  const { features } = await model.explain(dependent.lemma, {
    method: 'apt-union',
    inference: { neighbors: 0 },
  });
  const step = `_${dependent.relation.replace(/:.*/, '')}»`;
  const rows = features
    .filter(({ path }) => path.startsWith(step))
    .slice(0, OFFSET_ROWS)
    .map(({ description }): [string, string] => [
      `“${dependent.lemma}” ${description}`,
      `so “${head.lemma}” ${description.replace(/.*? something that /, '')}`,
    ]);
  return (
    rows.length > 0 &&
    card(
      'How two words’ contexts are lined up',
      terms(Object.fromEntries(rows)),
      hint(
        `“${dependent.lemma}” is one step from “${head.lemma}” in the tree, so that step is taken off its contexts first. Kober calls this the offset.`,
      ),
    )
  );
}

export function inferenceView(): View {
  const slider = html('input', {
    type: 'range',
    min: 1,
    max: MOST_NEIGHBORS,
    oninput: () => update({ neighbors: slider.value }),
  });
  const union = html('div');
  const sync = () => {
    slider.value = state.neighbors;
    const box = union.querySelector('input');
    if (box) box.checked = state.composition === 'union';
  };
  union.append(
    checkbox('Keep the contexts of either word (the union)', false, (on) =>
      update({ composition: on ? 'union' : 'intersection' }),
    ),
  );
  sync();
  onChange(sync);

  const results = answer(async () => {
    const full = await modelWith('apt-union');
    const { first, second } = state;
    const neighbors = slider.valueAsNumber;
    const method = state.composition === 'union' ? 'apt-union' : 'apt-intersection';
    const explain = (neighbors: number) => full.explain(first, second, { method, inference: { neighbors } });
    const [inferred, time] = await timed(() => explain(neighbors));
    return [
      html(
        'div',
        { class: 'columns' },
        column(
          'Without inference',
          await explain(0),
          'The corpus shows no context that all of these words share.',
        ),
        column(
          `Borrowing from ${counted(neighbors, 'neighbour')}`,
          inferred,
          'Still none. An intersection empties as words are added, even for a text against itself. Try two words each, or the union.',
        ),
      ),
      ...(await readingOf(full, first, second)).notes,
      hint('These scores are this method’s own. Compare gives the default one, and explains it.'),
      await offsetCard(full, first),
      codeCard(
        full,
        time,
        `model.explain(${quoted(first)}, ${quoted(second)}, { method: '${method}', inference: { neighbors: ${neighbors} } });`,
      ),
    ];
  });
  return view(
    'Inference fills the gaps',
    'For Kober, a word is the list of its contexts, such as “is the object of raise”, and a phrase keeps those that its words share: their intersection. No corpus, or body of text, shows them all, so each word borrows from its neighbours, the words most like it.',
    [
      ...phrasePair(
        ['first', 'second'],
        [
          ['tax rate', 'interest charge'],
          ['small house', 'little cottage'],
          ['win battle', 'fight war'],
        ],
      ),
      html('div', { class: 'actions' }, labelled('Neighbours to borrow from', slider), union),
    ],
    results,
  );
}
