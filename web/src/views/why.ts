import type { Feature } from 'kenning/worker';

import { card, formatCount, formatScore, hint, html } from '../dom.js';
import { model } from '../models.js';
import { codeCard, LOAD_FULL, quoted, timed } from '../parts/code.js';
import { phrasePair } from '../parts/fields.js';
import { drawOffset } from '../parts/offset.js';
import { bar, headline } from '../parts/score.js';
import { state, update } from '../state.js';
import { latestOnly, type View, view } from '../view.js';

const MOST_NEIGHBORS = 60; // As many as en-full lists for a word.
const SHOWN_FEATURES = 14;

function featureRow(
  { description, path, word, share, inferred, from }: Feature,
  largest: number,
): HTMLElement {
  const origin = inferred ? `inferred from ${from.join(' and ')}` : 'observed';
  return html(
    'tr',
    {},
    html(
      'th',
      { scope: 'row' },
      description.slice(0, -word.length),
      html('b', {}, word),
      html('small', {}, html('code', {}, `${path}:${word}`), ` ${origin}`),
    ),
    html('td', { class: 'wide' }, bar(share / largest, 0, inferred ? 'inferred' : '')),
    html('td', { class: 'figure' }, formatScore(share, 3)),
  );
}

export function whyView(): View {
  const slider = html('input', {
    type: 'range',
    min: 0,
    max: MOST_NEIGHBORS,
    oninput: () => update({ neighbors: slider.value }),
  });
  const count = html('b');
  const choices = ['intersection', 'union'].map((value) =>
    html('input', {
      type: 'radio',
      name: 'composition',
      value,
      onchange: () => update({ composition: value }),
    }),
  );
  const controls = html(
    'div',
    { class: 'columns controls' },
    html('label', { class: 'field' }, html('span', {}, 'Neighbours for inference: ', count), slider),
    html(
      'fieldset',
      {},
      html('legend', {}, 'Composition'),
      ...choices.map((input) => html('label', {}, input, input.value)),
    ),
  );
  const score = html('div', { class: 'headline', role: 'status', id: 'score' });
  const features = html('div');
  const offset = html('div');
  const code = codeCard();
  const results = html(
    'div',
    { class: 'stack', hidden: true },
    html('section', { class: 'card hero', 'aria-label': 'Score' }, score),
    html(
      'div',
      { class: 'columns uneven' },
      card('Both are something that…', features),
      card('How the two words line up', offset),
    ),
    code.element,
  );

  const refreshResults = latestOnly(results, async () => {
    const full = await model('full');
    const { a, b } = state;
    const neighbors = slider.valueAsNumber;
    const method = state.composition === 'union' ? 'apt-union' : 'apt-intersection';
    const [found, time] = await timed(() =>
      full.explain(a, b, { method, inference: { neighbors }, limit: SHOWN_FEATURES }),
    );
    offset.replaceChildren(...(await drawOffset(full, a)));
    score.replaceChildren(
      ...headline(
        found.score,
        `${formatCount(found.featureCount)} shared feature${found.featureCount === 1 ? '' : 's'}`,
      ),
    );
    const largest = found.features[0]?.share;
    const others = found.featureCount - found.features.length;
    features.replaceChildren(
      largest === undefined
        ? hint(
            neighbors === 0
              ? 'Nothing is shared: no corpus shows every context that a word could have. Move the slider, and each word borrows its neighbours’.'
              : 'Nothing is shared. Try more neighbours, or the union.',
          )
        : html(
            'div',
            {},
            html(
              'p',
              { class: 'legend' },
              html('span', { class: 'key' }, 'observed in the corpus'),
              html('span', { class: 'key inferred' }, 'inferred from a neighbour'),
            ),
            html(
              'table',
              { class: 'scores' },
              html('tbody', {}, ...found.features.map((feature) => featureRow(feature, largest))),
            ),
            others > 0 &&
              hint(`${formatCount(others)} more features add the remaining ${formatScore(found.rest, 3)}.`),
          ),
    );
    code.show(
      [
        LOAD_FULL,
        `model.explain(${quoted(a)}, ${quoted(b)}, { method: '${method}', inference: { neighbors: ${neighbors} } });`,
      ],
      time,
    );
  });

  function refresh(): void {
    slider.value = state.neighbors;
    count.textContent = slider.value;
    for (const input of choices)
      input.checked = (input.value === 'union') === (state.composition === 'union');
    refreshResults();
  }

  return view(
    'Why are they alike?',
    'Here a word is the list of grammatical contexts that it was seen in, so a score can be read line by line. Slide the neighbours to 0 and back to watch inference fill an empty intersection.',
    refresh,
    phrasePair([
      ['small house', 'little cottage'],
      ['win battle', 'fight war'],
      ['party leader', 'government minister'],
      ['solve problem', 'address issue'],
    ]),
    controls,
    results,
  );
}
