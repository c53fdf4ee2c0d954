// A picture of the offset that lines a dependent's features up with its head's.
import type { WorkerModel } from 'kenning/worker';

import { hint, svg } from '../dom.js';

const ROWS = 3;

export async function drawOffset(model: WorkerModel, phrase: string): Promise<Node[]> {
  const { tokens } = await model.analyze(phrase);
  const dependent = tokens.find((token) => token.type && token.known);
  const head = dependent && tokens[dependent.head];
  if (!dependent || !head)
    return [hint('Give the first phrase two words that belong together, such as “white shoes”.')];

  const relation = dependent.relation.split(':')[0];
  const { features } = await model.explain(dependent.lemma, {
    method: 'apt-union',
    inference: { neighbors: 0 },
    limit: 400,
  });
  const through = features.filter(({ path }) => path.split('»')[0] === `_${relation}`);
  const [direct, further] = [
    through.filter(({ path }) => !path.includes('»')),
    through.filter(({ path }) => path.includes('»')),
  ];
  const shown = [...direct.slice(0, Math.max(1, ROWS - further.length)), ...further].slice(0, ROWS);

  const rows = shown.flatMap(({ path, word }, i) => {
    const y = 108 + 24 * i;
    const [first = '', ...rest] = path.split('»');
    const remainder = `${rest.join('»')}:${word}`;
    return [
      svg(
        'text',
        { x: 4, y, class: 'path' },
        svg('tspan', { class: 'step' }, rest.length > 0 ? `${first}»` : first),
        remainder,
      ),
      svg('text', { x: 210, y, class: 'path' }, remainder),
    ];
  });
  const label = `Features of ${dependent.lemma} lose their first step, ${relation}, and become features of ${head.lemma}`;
  return [
    svg(
      'svg',
      { class: 'offset', viewBox: `0 0 360 ${100 + 24 * shown.length}`, role: 'img', 'aria-label': label },
      svg(
        'g',
        { class: 'arc typed' },
        svg('path', { d: 'M40,40 V30 q0,-10 10,-10 H230 q10,0 10,10 V36' }),
        svg('polygon', { points: '236,34 244,34 240,42' }),
        svg('text', { x: 140, y: 14 }, `offset by ${relation}`),
      ),
      svg('text', { x: 4, y: 62, class: 'word' }, dependent.lemma),
      svg('text', { x: 210, y: 62, class: 'word' }, head.lemma),
      svg('text', { x: 4, y: 84, class: 'tag' }, 'its own features'),
      svg('text', { x: 210, y: 84, class: 'tag' }, 'seen from here'),
      ...rows,
    ),
    hint(
      `A feature is a path through sentences’ trees and the word that it reaches. The paths of “${dependent.lemma}” start one step away from those of “${head.lemma}”, so that step is taken off before the two are merged.`,
    ),
  ];
}
