import type { Match } from 'kenning/worker';

import { card, counted, hint, html } from '../dom.js';
import { codeCard, timed } from '../parts/code.js';
import { checkbox, labelled } from '../parts/fields.js';
import { paged } from '../parts/lists.js';
import { update } from '../state.js';
import { byRow, drawMatch, type Job, modelFor, summary } from './job.js';

const SHOWN_GROUPS = 10;
const SHOWN_MEMBERS = 5;

export function duplicatesJob(): Job {
  const slider = html('input', {
    type: 'range',
    min: 0.7,
    max: 1,
    step: 0.01,
    value: 0.85,
    oninput: () => update(),
  });
  const shown = html('b');
  let ignoreDetails = false;
  const toggle = (on: boolean) => {
    ignoreDetails = on;
    update();
  };
  return {
    controls: [
      html(
        'div',
        { class: 'actions' },
        labelled('Lowest score', slider),
        shown,
        checkbox('Let numbers, names and “not” differ', false, toggle),
      ),
    ],
    async run(list, signal) {
      const options = { minScore: slider.valueAsNumber, ignoreDetails };
      shown.textContent = options.minScore.toFixed(2);
      const loaded = await modelFor(list.texts, signal);
      const [groups, time] = await timed(async () => {
        const index = await loaded.createIndex(list.texts);
        return index.duplicates(options).finally(() => void index.dispose());
      });
      const found = byRow(groups, (group) => group);
      const firstOf = (row: number) => found.get(row)?.group[0]?.index ?? row;
      const draw = (group: Match[]) =>
        html(
          'div',
          { class: 'group' },
          paged(group, SHOWN_MEMBERS, (member, i) =>
            drawMatch(list, member, i > 0 ? member.score : undefined),
          ),
        );
      return [
        summary(
          `${counted(groups.length, 'group')}, and ${counted(found.size - groups.length, 'row')} that could go`,
          list,
          'duplicates',
          {
            group: (row) => (found.has(row) ? String((found.get(row)?.position ?? 0) + 1) : ''),
            duplicate_of: (row) => (firstOf(row) === row ? '' : list.idOf(firstOf(row))),
            score: (row) => found.get(row)?.member.score.toFixed(3),
          },
        ),
        groups.length > 0 &&
          card(
            'Each says what its group’s first does',
            paged(groups, SHOWN_GROUPS, draw),
            hint('In the download, keep the rows whose duplicate_of is empty.'),
          ),
        codeCard(
          loaded,
          time,
          `model.createIndex(texts).duplicates({ minScore: ${options.minScore}, ignoreDetails: ${options.ignoreDetails} });`,
        ),
      ];
    },
  };
}
