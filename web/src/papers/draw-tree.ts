import type { Token } from 'kenning/worker';

import { html, svg } from '../dom.js';
import { glossOf, tagOf } from './glossary.js';

const ARC_RISE = 26;

function describe(tokens: Token[]): string {
  const links = tokens.map((token) =>
    token.head < 0
      ? `${token.text} is the head`
      : `${token.text} depends on ${tokens[token.head]?.text}: ${glossOf(token)[0]}`,
  );
  return links.join('; ');
}

/** An arc stands one level above every arc inside it. */
function arcLevels(tokens: Token[]): Map<number, number> {
  const arcs = tokens.flatMap(({ head }, i) =>
    head < 0 ? [] : [{ i, from: Math.min(i, head), to: Math.max(i, head) }],
  );
  const levels = new Map<number, number>();
  for (const arc of arcs.sort((a, b) => a.to - a.from - (b.to - b.from))) {
    const inside = arcs.filter((other) => other.from >= arc.from && other.to <= arc.to);
    levels.set(arc.i, 1 + Math.max(...inside.map((other) => levels.get(other.i) ?? 0)));
  }
  return levels;
}

export function drawTree(tokens: Token[]): HTMLElement {
  let width = 0;
  const centres = tokens.map(({ text, correction }) => {
    const room = Math.max(tokens.length <= 3 ? 104 : 84, 10.5 * (correction ?? text).length + 20);
    return (width += room) - room / 2;
  });
  const levels = arcLevels(tokens);
  const base = ARC_RISE * Math.max(0, ...levels.values()) + 18;
  const shapes = tokens.flatMap((token, i) => {
    const x = centres[i] ?? 0;
    const kind = token.correction ? 'corrected' : token.known ? '' : 'unknown';
    const words = [
      svg('text', { x, y: base + 22, class: `word ${kind}` }, token.correction ?? token.text),
      svg('text', { x, y: base + 40, class: 'tag' }, tagOf(token)),
    ];
    if (token.head < 0) return words;
    const toward = Math.sign(i - token.head);
    const from = (centres[token.head] ?? 0) + 7 * toward;
    const top = base - ARC_RISE * (levels.get(i) ?? 1);
    const arc = svg(
      'g',
      { class: token.type ? 'arc typed' : 'arc' },
      svg('path', {
        d: `M${from},${base} V${top + 10} q0,-10 ${10 * toward},-10 H${x - 10 * toward} q${10 * toward},0 ${10 * toward},10 V${base - 4}`,
      }),
      svg('polygon', { points: `${x - 4},${base - 7} ${x + 4},${base - 7} ${x},${base + 1}` }),
      svg('text', { x: (from + x) / 2, y: top - 5 }, glossOf(token)[0]),
    );
    return [...words, arc];
  });
  const picture = svg(
    'svg',
    {
      class: 'tree',
      width,
      viewBox: `0 0 ${width} ${base + 48}`,
      role: 'img',
      'aria-label': describe(tokens),
    },
    ...shapes,
  );
  // It shrinks a little to fit, and past that it scrolls.
  picture.style.minWidth = `${0.75 * width}px`;
  return html('div', { class: 'scroller', tabindex: 0 }, picture);
}
