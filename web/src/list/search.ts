import type { Hit, WorkerIndex, WorkerModel } from 'kenning/worker';

import { card, counted, formatCount, hint, html } from '../dom.js';
import { model } from '../models.js';
import { codeCard, quoted, timed } from '../parts/code.js';
import { labelled, PRIVATE_TEXT } from '../parts/fields.js';
import { highlighted, paged, row } from '../parts/lists.js';
import { update } from '../state.js';
import { type Job, modelFor, summary } from './job.js';
import type { List } from './source.js';

const LEAST_SCORE = 0.3;
const MOST_HITS = 1000;
const SHOWN = 10;

export function searchJob(): Job {
  const box = html('input', {
    type: 'text',
    value: 'cannot log in',
    ...PRIVATE_TEXT,
    oninput: () => update(),
  });
  let built:
    { list: List; by: WorkerModel; index: Promise<WorkerIndex<string>>; end: AbortController } | undefined;

  // The index outlasts a keystroke, and goes with its list or its model.
  function indexOf(list: List, by: WorkerModel): Promise<WorkerIndex<string>> {
    if (built?.list === list && built.by === by) return built.index;
    built?.end.abort();
    const end = new AbortController();
    const index = modelFor(list.texts, end.signal).then((loaded) => loaded.createIndex(list.texts));
    index.then(
      (made) => end.signal.addEventListener('abort', () => void made.dispose()),
      () => built?.index === index && (built = undefined),
    );
    built = { list, by, index, end };
    return index;
  }

  return {
    controls: [labelled('Search your list', box)],
    async run(list) {
      const loaded = await model();
      const index = await indexOf(list, loaded);
      const query = box.value;
      if (!query.trim()) return [hint('Type a word, a phrase, or half of one.')];
      const [hits, time] = await timed(() =>
        index.search(query, { limit: MOST_HITS, minScore: LEAST_SCORE }),
      );
      const places = new Map(hits.map(({ index }, place) => [index, place]));
      const draw = ({ index, text, ranges, score }: Hit) =>
        row(
          list.idOf(index),
          html(
            'span',
            {},
            highlighted(text, ranges),
            text !== list.texts[index] && html('small', {}, 'The passage that fits best'),
          ),
          score,
        );
      return [
        summary(
          hits.length < MOST_HITS
            ? counted(hits.length, 'result')
            : `The best ${formatCount(MOST_HITS)} results`,
          list,
          'search',
          {
            rank: (row) => (places.has(row) ? String((places.get(row) ?? 0) + 1) : ''),
            score: (row) => hits[places.get(row) ?? -1]?.score.toFixed(3),
          },
        ),
        hits.length > 0 && card('Best first', paged(hits, SHOWN, draw)),
        codeCard(
          loaded,
          time,
          `model.createIndex(texts).search(${quoted(query)}, { minScore: ${LEAST_SCORE} });`,
        ),
      ];
    },
  };
}
