import { answer } from '../answer.js';
import { button, card, formatCount, hint, html, terms } from '../dom.js';
import { showNotice } from '../failure.js';
import { model, ownFileName, useModelFile } from '../models.js';
import { filePicker } from '../parts/fields.js';
import { update } from '../state.js';
import { type View, view } from '../view.js';

export async function readModelFile(file: File | undefined): Promise<void> {
  await useModelFile(file);
  update();
}

export function ownModelView(): View {
  const choose = (file?: File) => void readModelFile(file).catch(showNotice);
  const results = answer(async () => {
    const { info } = await model();
    const file = ownFileName();
    return [
      card(
        'In use',
        terms({
          Model: `${info.name}, ${file ? `from ${file}` : 'the bundled model'}`,
          Size: `${(info.bytes / 1e6).toFixed(1)} MB`,
          Vocabulary: `${formatCount(info.vocabularySize)} words and ${formatCount(info.phrases)} phrases`,
          Dimensions: String(info.dimensions),
          Methods: info.methods.join(', '),
        }),
        html(
          'details',
          {},
          html('summary', {}, 'Its sources and licence'),
          hint(info.credits || 'It names none.'),
        ),
        file !== undefined &&
          hint(
            'Where a step of The papers needs a method that it lacks, a bundled model stands in, and is named.',
          ),
        file !== undefined && button('Go back to the bundled model', () => choose()),
      ),
    ];
  });
  return view(
    'Use your own model',
    'One command teaches Kenning the words of your own field. The file is read here, and never uploaded.',
    [
      html(
        'div',
        { class: 'drop' },
        html('p', {}, 'Drop a ', html('code', {}, '.kenning'), ' file anywhere on this page, or'),
        filePicker('Choose a model file', '.kenning', choose),
        hint('To make one: ', html('code', {}, 'kenning build my-texts/ --base en -o my.kenning')),
      ),
    ],
    results,
  );
}
