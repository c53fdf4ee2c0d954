import { button, card, formatCount, hint, html } from '../dom.js';
import { model, ownFileName, useModelFile } from '../models.js';
import { codeCard, timed } from '../parts/code.js';
import { filePicker } from '../parts/fields.js';
import { update } from '../state.js';
import { latestOnly, showFailure, type View, view } from '../view.js';

export async function readModelFile(file: File | undefined): Promise<void> {
  await useModelFile(file);
  update({});
}

export function ownModelView(): View {
  const choose = (file?: File) => void readModelFile(file).catch(showFailure);
  const restore = button('Go back to the bundled model', () => choose());
  const facts = html('dl');
  const code = codeCard();
  const results = html(
    'div',
    { class: 'stack', hidden: true },
    card('In use in every view', facts, restore),
    code.element,
  );

  const refresh = latestOnly(results, async () => {
    const loaded = await model();
    const { info } = loaded;
    const [, time] = await timed(() => loaded.similarity('win battle', 'fight war'));
    restore.hidden = ownFileName() === undefined;
    facts.replaceChildren(
      ...Object.entries({
        Model: ownFileName() ? `${info.name}, from ${ownFileName()}` : `${info.name}, the bundled model`,
        Size: `${(info.bytes / 1e6).toFixed(1)} MB`,
        Vocabulary: `${formatCount(info.vocabularySize)} words and ${formatCount(info.phrases)} phrases`,
        Dimensions: String(info.dimensions),
        Methods: info.methods.join(', '),
      }).flatMap(([name, value]) => [html('dt', {}, name), html('dd', {}, value)]),
    );
    code.show(
      [
        "import { load } from 'kenning';",
        'const model = await load(file); // or its URL',
        "model.similarity('win battle', 'fight war'); // timed below",
      ],
      time,
    );
  });

  return view(
    'Use your own model',
    'One command teaches Kenning the words of your own field. The file is read here, and never uploaded.',
    refresh,
    html(
      'div',
      { class: 'drop' },
      html('p', {}, 'Drop a ', html('code', {}, '.kenning'), ' file anywhere on this page, or'),
      filePicker('Choose a model file', '.kenning', choose),
      hint('To make one: ', html('code', {}, 'kenning build my-texts/ --base en -o my.kenning')),
    ),
    results,
  );
}
