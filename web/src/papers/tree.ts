import { answer } from '../answer.js';
import { card, hint, terms } from '../dom.js';
import { modelWith } from '../models.js';
import { codeCard, quoted, timed } from '../parts/code.js';
import { examplesOf, field } from '../parts/fields.js';
import { readingOf } from '../parts/reading.js';
import { state } from '../state.js';
import { type View, view } from '../view.js';
import { drawTree } from './draw-tree.js';
import { glossOf } from './glossary.js';

export function treeView(): View {
  const results = answer(async () => {
    const loaded = await modelWith('tim');
    const { sentence } = state;
    const [{ tokens }, time] = await timed(() => loaded.analyze(sentence));
    if (tokens.length === 0) return [hint('Type a phrase to see its tree.')];
    const glosses = tokens.filter(({ head }) => head >= 0).map(glossOf);
    return [
      card('Its tree', drawTree(tokens), ...(await readingOf(loaded, sentence)).notes),
      glosses.length > 0 &&
        card(
          'What the arrows mean',
          terms(Object.fromEntries(glosses)),
          hint(
            'An arrow goes from a head to a word that depends on it. The coloured ones are the kinds of phrase that Zhao’s method has learned a rule for.',
          ),
        ),
      codeCard(loaded, time, `model.analyze(${quoted(sentence)}).tokens;`),
    ];
  });
  return view(
    'A phrase has a shape',
    'Kenning grew from two papers on how the meanings of words combine. Both start from a tree: a parser finds which word depends on which, so a house boat is a boat, and a boat house is a house.',
    [
      field('Phrase or sentence', 'sentence'),
      examplesOf('sentence', ['a house boat', 'a boat house', 'she quickly booked a cheap flight']),
    ],
    results,
  );
}
