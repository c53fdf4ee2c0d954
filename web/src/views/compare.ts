import type { Feature } from 'kenning/worker';

import { answer } from '../answer.js';
import { card, counted, formatScore, hint, html } from '../dom.js';
import { model } from '../models.js';
import { codeCard, quoted, timed } from '../parts/code.js';
import { phrasePair } from '../parts/fields.js';
import { drawLinks } from '../parts/links.js';
import { paged, row } from '../parts/lists.js';
import { readingOf } from '../parts/reading.js';
import { bandOf, bar, headline } from '../parts/score.js';
import { state } from '../state.js';
import { type View, view } from '../view.js';

const SHOWN = 6;

const drawPair = ({ words, share }: Feature) => row(false, words.join(' · '), share);

export function compareView(): View {
  const results = answer(async () => {
    const loaded = await model();
    const { a, b } = state;
    const [{ score, features }, time] = await timed(() => loaded.explain(a, b));
    if (features.length === 0) return [hint('Type a word or more in each box.')];
    const { notes } = await readingOf(loaded, a, b);
    return [
      html(
        'section',
        { class: 'card hero', 'aria-label': 'Score' },
        headline(score, bandOf(score)),
        bar(Math.max(0, score)),
        ...notes,
      ),
      html(
        'div',
        { class: 'columns uneven' },
        card(
          'Why: which words matched which',
          drawLinks(features),
          hint(
            'A thicker line adds more to the score, and a red one takes away. Each word counts as its neighbours have changed it.',
          ),
        ),
        card(
          `${counted(features.length, 'pair')}, adding up to ${formatScore(score)}`,
          paged(features, SHOWN, drawPair),
        ),
      ),
      codeCard(
        loaded,
        time,
        `model.similarity(${quoted(a)}, ${quoted(b)}); // ${score.toFixed(2)}`,
        `model.explain(${quoted(a)}, ${quoted(b)}).features;`,
      ),
    ];
  });
  return view(
    'Compare two phrases',
    'They need not share a word. Order, negation and typos all count.',
    phrasePair(
      ['a', 'b'],
      [
        ['running shoes', 'sneakers'],
        ['not good', 'bad'],
        ['reset pasword', 'forgot my login'],
        ['London to Paris', 'Paris to London'],
      ],
    ),
    results,
  );
}
