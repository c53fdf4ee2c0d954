import type { DenseMethod, EmbedOptions, WorkerModel } from 'kenning/worker';

import { card, formatScore, hint, html } from '../dom.js';
import { model } from '../models.js';
import { codeCard, LOAD_DEFAULT, quoted, timed } from '../parts/code.js';
import { examples, field } from '../parts/fields.js';
import { linkTo, state } from '../state.js';
import { latestOnly, type View, view } from '../view.js';

const LIMIT = 8;
const MOST_WORDS = 3;
const CONTENT_TAGS = ['NOUN', 'PROPN', 'VERB', 'ADJ', 'ADV'];

async function column(
  from: WorkerModel,
  title: string,
  text: string,
  method: DenseMethod,
): Promise<HTMLElement> {
  const found = await from.neighbors(text, { method, limit: LIMIT });
  const items = found.map(({ text, score }) =>
    html(
      'li',
      {},
      html('a', { href: linkTo({ phrase: text }) }, text),
      html('span', { class: 'figure' }, formatScore(score)),
    ),
  );
  return card(
    title,
    items.length > 0 ? html('ol', { class: 'ranking' }, ...items) : hint('Nothing is near this.'),
  );
}

/** `observed` gives the plain sum for a phrase that has no vector of its own. */
async function ownColumn(
  from: WorkerModel,
  phrase: string,
  type: EmbedOptions['type'],
): Promise<HTMLElement> {
  const title = 'The phrase’s own';
  const [own, sum] = await Promise.all([
    from.embed(phrase, { method: 'observed', type }),
    from.embed(phrase, { method: 'add', type }),
  ]);
  const differs = own.some((value, i) => Math.abs(value - (sum[i] ?? 0)) > 1e-4);
  return differs
    ? column(from, title, phrase, 'observed')
    : card(
        title,
        hint('It has none. The model keeps a vector only for common phrases that composition gets wrong.'),
      );
}

export function neighborsView(): View {
  const columns = html('div', { class: 'many-columns' });
  const code = codeCard();
  const results = html('div', { class: 'stack', hidden: true }, columns, code.element);

  const refresh = latestOnly(results, async () => {
    const loaded = await model();
    const { phrase } = state;
    const { tokens } = await loaded.analyze(phrase);
    const words = tokens.filter(({ tag }) => CONTENT_TAGS.includes(tag)).slice(0, MOST_WORDS);
    const [sum, time] = await timed(() =>
      column(loaded, words.length > 1 ? 'Their sum' : `“${phrase.trim()}”`, phrase, 'add'),
    );
    const type = tokens.find((token) => token.type)?.type;
    const all =
      words.length < 2
        ? [sum]
        : await Promise.all([
            ...words.map(({ text }) => column(loaded, `“${text}”`, text, 'auto')),
            Promise.resolve(sum),
            column(loaded, 'The tensor’s', phrase, 'tim'),
            ownColumn(loaded, phrase, type ?? 'noun-noun'),
          ]);
    columns.replaceChildren(...(tokens.length > 0 ? all : [hint('Type a word or a phrase.')]));
    code.show(
      [
        LOAD_DEFAULT,
        `model.neighbors(${quoted(phrase)}, { method: 'add', limit: ${LIMIT} }); // or 'tim', 'observed'`,
      ],
      time,
    );
  });

  return view(
    'What is near a phrase?',
    'A phrase is often more than its words. Compare what lies near each word, near their sum, near the tensor’s composition, and near the vector that the phrase earned by itself.',
    refresh,
    field('Phrase', 'phrase'),
    examples(
      ['neural network', 'hot dog', 'red tape', 'black hole', 'book a flight'].map((phrase) => [
        phrase,
        { phrase },
      ]),
    ),
    results,
  );
}
