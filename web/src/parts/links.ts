// Each phrase's words in a column, with a line for each pair's share of the score.
import type { Feature } from 'kenning/worker';

import { formatScore, html, svg } from '../dom.js';

const THINNEST_SHARE = 0.005;
const WIDTH_OF_WHOLE = 26;

function wordsOf(features: Feature[], side: number): HTMLElement {
  const words: { text: string; share: number }[] = [];
  for (const { positions, words: pair, share } of features)
    (words[positions[side] ?? 0] ??= { text: pair[side] ?? '', share: 0 }).share += share;
  return html(
    'div',
    { class: 'words' },
    ...words.map(({ text, share }) =>
      html(
        'div',
        {},
        html('span', { class: 'word', title: text }, text),
        html('span', { class: 'figure' }, formatScore(share)),
      ),
    ),
  );
}

export function drawLinks(features: Feature[]): HTMLElement {
  const [left, right] = [wordsOf(features, 0), wordsOf(features, 1)];
  const rows = Math.max(left.childElementCount, right.childElementCount);
  // The shorter column is centred on the longer.
  const middleOf = (column: HTMLElement, position = 0) =>
    (rows - column.childElementCount) / 2 + position + 0.5;
  const lines = features
    .filter(({ share }) => Math.abs(share) >= THINNEST_SHARE)
    .reverse()
    .map(({ positions, share, description }) => {
      const [from, to] = [middleOf(left, positions[0]), middleOf(right, positions[1])];
      const size = Math.min(1, Math.abs(share));
      return svg(
        'path',
        {
          d: `M0,${from} C0.5,${from} 0.5,${to} 1,${to}`,
          class: share < 0 ? 'negative' : '',
          'stroke-width': 1 + WIDTH_OF_WHOLE * size,
          opacity: Math.min(0.9, 0.2 + 2.5 * size),
        },
        svg('title', {}, `${description}: ${formatScore(share)}`),
      );
    });
  const picture = svg(
    'svg',
    { viewBox: `0 0 1 ${rows}`, preserveAspectRatio: 'none', 'aria-hidden': 'true' },
    ...lines,
  );
  return html('div', { class: 'links' }, left, html('div', { class: 'between' }, picture), right);
}
