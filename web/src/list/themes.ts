import type { Theme } from 'kenning/worker';

import { card, counted, html } from '../dom.js';
import { codeCard, timed } from '../parts/code.js';
import { labelled } from '../parts/fields.js';
import { paged } from '../parts/lists.js';
import { update } from '../state.js';
import { byRow, drawMatch, type Job, modelFor, summary } from './job.js';

const SHOWN_MEMBERS = 5;
const MOST_THEMES = 200;

export function themesJob(): Job {
  const box = html('input', {
    type: 'number',
    min: 1,
    max: MOST_THEMES,
    placeholder: 'Chosen for you',
    oninput: () => update(),
  });
  return {
    controls: [html('div', { class: 'actions' }, labelled('How many themes', box))],
    async run(list, signal) {
      if (!box.validity.valid)
        throw new Error(`Give a whole number of themes from 1 to ${MOST_THEMES}, or none`);
      const count = box.value ? box.valueAsNumber : undefined;
      const loaded = await modelFor(list.texts, signal);
      const [themes, time] = await timed(() => loaded.cluster(list.texts, { count }));
      const found = byRow(themes, ({ members }) => members);
      const draw = ({ name, members }: Theme) =>
        card(
          `${name} (${counted(members.length, 'row')})`,
          paged(members, SHOWN_MEMBERS, (member) => drawMatch(list, member)),
        );
      return [
        summary(counted(themes.length, 'theme'), list, 'themes', {
          theme: (row) => found.get(row)?.group.name,
        }),
        html('div', { class: 'columns' }, ...themes.map(draw)),
        codeCard(loaded, time, `model.cluster(texts${count ? `, { count: ${count} }` : ''});`),
      ];
    },
  };
}
