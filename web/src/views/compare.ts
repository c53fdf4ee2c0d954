import type { Method, WorkerModel } from 'kenning/worker';

import { button, card, formatScore, hint, html } from '../dom.js';
import { model, wantsFullModel } from '../models.js';
import { codeCard, LOAD_DEFAULT, quoted, timed } from '../parts/code.js';
import { phrasePair } from '../parts/fields.js';
import { bar, headline, readingOf } from '../parts/score.js';
import { drawTree } from '../parts/tree.js';
import { linkTo, state } from '../state.js';
import { latestOnly, type View, view } from '../view.js';

const MEANINGS: Record<Method, string> = {
  auto: 'The trained encoder, or the sum if the model has none',
  tim: 'A tensor for each type of phrase',
  add: 'The sum of the words, in any order',
  multiply: 'Their product, dimension by dimension',
  observed: 'The phrase’s own vector, if it has one',
  'apt-union': 'Every grammatical context of either word',
  'apt-intersection': 'Only the grammatical contexts that they share',
  'window-add': 'Every nearby word of either',
  'window-multiply': 'Only the nearby words that they share',
};

async function methodRows(
  from: WorkerModel,
  methods: Method[],
  a: string,
  b: string,
): Promise<HTMLElement[]> {
  return Promise.all(
    methods.map(async (method) => {
      const score = await from.similarity(a, b, { method });
      return html(
        'tr',
        {},
        html('th', { scope: 'row' }, html('code', {}, method), html('small', {}, MEANINGS[method])),
        html('td', { class: 'wide' }, bar(score, -0.25)),
        html('td', { class: 'figure' }, formatScore(score)),
      );
    }),
  );
}

export function compareView(): View {
  const score = html('div', { class: 'headline', role: 'status', id: 'score' });
  const gauge = html('div', { class: 'gauge' });
  const why = html('a', {}, 'See why');
  const trees = [html('div'), html('div')] as const;
  const denseRows = html('tbody');
  const sparseRows = html('tbody');
  const loadFull = button('Load the count spaces (16 MB) for four more methods', () => {
    model('full').catch(() => undefined);
    refresh();
  });
  const code = codeCard();
  const results = html(
    'div',
    { class: 'stack', hidden: true },
    html(
      'section',
      { class: 'card hero', 'aria-label': 'Score' },
      score,
      gauge,
      html(
        'div',
        { class: 'scale', 'aria-hidden': 'true' },
        ...['−1', '0', '1'].map((mark) => html('span', {}, mark)),
      ),
      why,
    ),
    html('div', { class: 'columns' }, card('First phrase', trees[0]), card('Second phrase', trees[1])),
    card(
      'Every method',
      html('table', { class: 'scores' }, denseRows, sparseRows),
      loadFull,
      hint('Each method has a scale of its own, so compare a method with itself across phrases.'),
    ),
    code.element,
  );

  const refreshSparse = latestOnly(sparseRows, async () => {
    const full = wantsFullModel() ? await model('full') : undefined;
    const methods = full?.info.methods.filter((method) => method.includes('-')) ?? [];
    sparseRows.replaceChildren(...(full ? await methodRows(full, methods, state.a, state.b) : []));
  });

  const refreshDense = latestOnly(results, async () => {
    const loaded = await model();
    const { a, b } = state;
    const [value, time] = await timed(() => loaded.similarity(a, b));
    const [first, second, rows] = await Promise.all([
      loaded.analyze(a),
      loaded.analyze(b),
      methodRows(
        loaded,
        loaded.info.methods.filter((method) => !method.includes('-')),
        a,
        b,
      ),
    ]);
    score.replaceChildren(...headline(value, a.trim() && b.trim() ? readingOf(value) : 'Type two phrases'));
    gauge.replaceChildren(bar(value, -1));
    trees[0].replaceChildren(...drawTree(first.tokens));
    trees[1].replaceChildren(...drawTree(second.tokens));
    denseRows.replaceChildren(...rows);
    code.show([LOAD_DEFAULT, `model.similarity(${quoted(a)}, ${quoted(b)}); // ${value.toFixed(2)}`], time);
  });

  function refresh(): void {
    why.href = linkTo({ view: 'why' });
    loadFull.hidden = wantsFullModel();
    refreshDense();
    refreshSparse();
  }

  return view(
    'Compare two phrases',
    'They need not share a word. Word order, negation and typos are all taken into account.',
    refresh,
    phrasePair([
      ['cheap flight', 'low airfare'],
      ['house boat', 'boat house'],
      ['reset pasword', 'forgot my login'],
      ['not good', 'bad'],
      ['dog bites man', 'man bites dog'],
    ]),
    results,
  );
}
