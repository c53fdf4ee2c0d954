import emoji from 'virtual:emoji';
import type { Hit, WorkerIndex, WorkerModel } from 'kenning/worker';

import { answer } from '../answer.js';
import { counted, formatCount, hint, html } from '../dom.js';
import { model } from '../models.js';
import { codeCard, formatTime, quoted, timed } from '../parts/code.js';
import { examplesOf, field } from '../parts/fields.js';
import { highlighted, paged, row } from '../parts/lists.js';
import { state } from '../state.js';
import { type View, view } from '../view.js';

type Emoji = (typeof emoji)[number];

const SHOWN = 7;
const LEAST_SCORE = 0.3;

/** Low, so that the letters get credit for any word that they find but the likes of "to". */
const LEAST_SCORE_OF_LETTERS = 0.03;

const indexes = new WeakMap<WorkerModel, Promise<WorkerIndex<Emoji>>>();

function indexBy(loaded: WorkerModel): Promise<WorkerIndex<Emoji>> {
  const index = indexes.get(loaded) ?? loaded.createIndex(emoji, { fields: { name: 3, tags: 1 } });
  indexes.set(loaded, index);
  return index;
}

function drawHit({ record, field, text, ranges, score }: Hit<Emoji>): HTMLElement {
  const matched = highlighted(text, ranges);
  const content =
    field === 'name' ? matched : html('span', {}, record.name, html('small', {}, 'tag: ', matched));
  return html('div', { class: 'hit' }, row(html('span', { class: 'emoji' }, record.id), content, score));
}

function column(
  title: string,
  kind: string,
  [hits, time]: [Hit<Emoji>[], number],
  nothing: string,
): HTMLElement {
  return html(
    'section',
    { class: `card ${kind}` },
    html('h2', {}, title),
    html('p', { class: 'hint', role: 'status' }, `${counted(hits.length, 'result')} in ${formatTime(time)}`),
    hits.length > 0 ? paged(hits, SHOWN, drawHit) : html('p', { class: 'nothing' }, nothing),
  );
}

export function searchView(): View {
  const results = answer(async () => {
    const loaded = await model();
    const index = await indexBy(loaded);
    const { query } = state;
    if (!query.trim()) return [hint('Type a word, a phrase, or half of one.')];
    const both = await timed(() => index.search(query, { limit: Infinity, minScore: LEAST_SCORE }));
    const letters = await timed(() =>
      index.search(query, { limit: Infinity, minScore: LEAST_SCORE_OF_LETTERS, by: 'letters' }),
    );
    return [
      html(
        'div',
        { class: 'versus' },
        column('Kenning', 'ours', both, 'No emoji is near this.'),
        column(
          'Letters only',
          'letters',
          letters,
          'No name or tag is spelt like this, so a keyword search stops here.',
        ),
      ),
      codeCard(
        loaded,
        both[1],
        'const index = model.createIndex(emoji, { fields: { name: 3, tags: 1 } });',
        `index.search(${quoted(query)}, { minScore: ${LEAST_SCORE} });`,
      ),
    ];
  });
  return view(
    'Search by what you mean',
    'Meaning, half-typed words and typos, from a 5 MB download. It all runs in your browser.',
    [
      field(`Search ${formatCount(emoji.length)} emoji`, 'query'),
      examplesOf('query', ['physician', 'stormy', 'jewellery', 'spaceship', 'umbrela', 'pizz']),
    ],
    results,
  );
}
