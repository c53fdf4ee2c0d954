import type { DenseMethod, WorkerModel } from 'kenning/worker';

import { answer } from '../answer.js';
import { card, hint, html } from '../dom.js';
import { modelWith } from '../models.js';
import { codeCard, quoted, timed } from '../parts/code.js';
import { examplesOf, field, link } from '../parts/fields.js';
import { paged, row } from '../parts/lists.js';
import { readingOf } from '../parts/reading.js';
import { state } from '../state.js';
import { type View, view } from '../view.js';

const SHOWN = 8;
const LISTED = 72;

const COLUMNS: Partial<Record<DenseMethod, [title: string, meaning: string]>> = {
  auto: ['Kenning', 'The default, with the scores that Compare gives.'],
  add: ['The sum', 'The words’ vectors added up. Order and “not” are lost.'],
  tim: ['The tensor', 'Zhao’s learned rule for this kind of phrase.'],
  observed: ['Its own vector', 'Learned from where the whole phrase is used.'],
};

async function column(model: WorkerModel, phrase: string, method: DenseMethod): Promise<HTMLElement> {
  const [title, meaning] = COLUMNS[method] ?? [];
  const found = await model.neighbors(phrase, { method, limit: LISTED });
  return card(
    title ?? method,
    hint(meaning),
    paged(found, SHOWN, ({ text, score }) => row(false, link(text, { phrase: text }), score)),
  );
}

/** `tim` and `observed` give the plain sum where they have nothing of their own. */
async function methodsFor(model: WorkerModel, phrase: string): Promise<DenseMethod[]> {
  const { tokens } = await model.analyze(phrase);
  if (tokens.length < 2) return [];
  const sum = await model.embed(phrase, {
    method: 'add',
    type: tokens.find(({ type }) => type)?.type ?? 'noun-noun',
  });
  const methods: DenseMethod[] = ['add'];
  for (const method of ['tim', 'observed'] as const) {
    const own = await model.embed(phrase, { method });
    if (tokens.some(({ type }) => type) && own.some((value, i) => Math.abs(value - (sum[i] ?? 0)) > 1e-4))
      methods.push(method);
  }
  return methods;
}

export function neighborsView(): View {
  const results = answer(async () => {
    const loaded = await modelWith('tim');
    const { phrase } = state;
    const { notes, hasMeaning } = await readingOf(loaded, phrase);
    if (!hasMeaning) return [...notes, hint('Type a word that the model has, to see what is near it.')];
    const [first, time] = await timed(() => column(loaded, phrase, 'auto'));
    const others = await Promise.all(
      (await methodsFor(loaded, phrase)).map((method) => column(loaded, phrase, method)),
    );
    return [
      ...notes,
      html('div', { class: 'many-columns' }, first, ...others),
      codeCard(loaded, time, `model.neighbors(${quoted(phrase)});`),
    ];
  });
  return view(
    'What is near a phrase?',
    'A phrase is often more than the sum of its words. These are the model’s words and phrases that score highest with it, by each method.',
    [
      field('Word or phrase', 'phrase'),
      examplesOf('phrase', ['hard drive', 'not happy', 'hot dog', 'refund']),
    ],
    results,
  );
}
