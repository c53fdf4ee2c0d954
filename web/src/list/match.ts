import { card, counted, formatCount, hint, html } from '../dom.js';
import { codeCard, timed } from '../parts/code.js';
import { checkbox } from '../parts/fields.js';
import { paged, row, textOf } from '../parts/lists.js';
import { update } from '../state.js';
import { type Job, modelFor, summary } from './job.js';
import { ARTICLES } from './samples.js';
import { Source } from './source.js';

const SHOWN = 10;

export function matchJob(): Job {
  const second = new Source('The list to match it to', ARTICLES);
  let unique = false;
  const toggle = (on: boolean) => {
    unique = on;
    update();
  };
  return {
    controls: [second.element, checkbox('Use each of these at most once', false, toggle)],
    async run(list, signal) {
      const { texts, idOf } = second.list;
      if (texts.length === 0) return [hint('Give a second list to match to.')];
      const loaded = await modelFor([...list.texts, ...texts], signal);
      const [partners, time] = await timed(() => loaded.match(list.texts, texts, { unique }));
      const draw = (text: string, position: number) => {
        const partner = partners[position];
        const other = partner ? textOf(partner.text) : html('span', { class: 'none' }, 'No partner');
        return row(list.idOf(position), html('span', { class: 'pair' }, textOf(text), other), partner?.score);
      };
      return [
        summary(
          `${formatCount(partners.filter(Boolean).length)} of ${counted(partners.length, 'row')} with a partner`,
          list,
          'matches',
          {
            match_id: (row) => (partners[row] ? idOf(partners[row].index) : ''),
            match_text: (row) => partners[row]?.text,
            score: (row) => partners[row]?.score.toFixed(3),
          },
        ),
        card('Each row and its partner', paged(list.texts, SHOWN, draw)),
        codeCard(loaded, time, `model.match(texts, others${unique ? ', { unique: true }' : ''});`),
      ];
    },
  };
}
