// A zoomable map of labelled points.
import { select } from 'd3-selection';
import { type D3ZoomEvent, zoom, zoomIdentity, type ZoomTransform } from 'd3-zoom';

import { button, html, svg } from '../dom.js';

export interface Point {
  text: string;
  group: number;
  isSeed: boolean;
  /** From 0 to 1. */
  x: number;
  y: number;
}

interface Box {
  left: number;
  right: number;
  top: number;
}

const LINE = 17;
const MARGIN = 34;

export function scatter(onPick: (text: string) => void) {
  const picture = svg('svg', { class: 'scatter', role: 'group', 'aria-label': 'Map of phrases' });
  let marks: { point: Point; mark: SVGGElement; label: SVGTextElement; width: number }[] = [];
  let transform: ZoomTransform = zoomIdentity;

  /** Each label takes the first free side of its point. One with none shows on zoom, hover or focus. */
  function place(): void {
    const { clientWidth, clientHeight } = picture;
    const at = ({ x, y }: Point) =>
      transform.apply([MARGIN + x * (clientWidth - 2 * MARGIN), MARGIN + y * (clientHeight - 2 * MARGIN)]);
    const taken: Box[] = marks
      .map(({ point }) => at(point))
      .map(([x, y]) => ({ left: x - 3, right: x + 3, top: y - LINE / 2 }));
    for (const { point, mark, label, width } of marks) {
      const [x, y] = at(point);
      const sides = [
        [8, 0],
        [-8 - width, 0],
        [-width / 2, -LINE],
        [-width / 2, LINE],
      ] as const;
      const boxes = sides
        .map(([dx, dy]) => ({ left: x + dx, right: x + dx + width, top: y + dy - LINE / 2 }))
        .filter((box) => box.left >= 0 && box.right <= clientWidth);
      const free = boxes.find((box) =>
        taken.every(
          (other) =>
            box.right <= other.left || box.left >= other.right || Math.abs(box.top - other.top) >= LINE - 3,
        ),
      );
      const box = free ?? boxes[0];
      const shown = box && (free ?? point.isSeed);
      if (shown) taken.push(box);
      mark.setAttribute('transform', `translate(${x},${y})`);
      mark.classList.toggle('crowded', !shown);
      label.setAttribute('x', String(box ? box.left - x : 8));
      label.setAttribute('y', String((box ? box.top + LINE / 2 - y : 0) + 4.5));
    }
  }

  const behaviour = zoom<SVGSVGElement, unknown>()
    .scaleExtent([1, 12])
    .on('zoom', (event: D3ZoomEvent<SVGSVGElement, unknown>) => {
      transform = event.transform;
      place();
    });
  const selection = select(picture).call(behaviour);
  const reset = () => behaviour.transform(selection, zoomIdentity);
  new ResizeObserver(() => {
    behaviour.translateExtent([
      [0, 0],
      [picture.clientWidth, picture.clientHeight],
    ]);
    for (const entry of marks) entry.width = entry.label.getComputedTextLength();
    place();
  }).observe(picture);

  function markOf(point: Point) {
    const label = svg('text', {}, point.text);
    const mark = svg(
      'g',
      {
        class: `mark group-${point.group}${point.isSeed ? ' seed' : ''}`,
        role: 'button',
        tabindex: 0,
        'aria-label': point.text,
        onclick: () => onPick(point.text),
        onkeydown(event: KeyboardEvent) {
          if (event.key !== 'Enter' && event.key !== ' ') return;
          event.preventDefault();
          onPick(point.text);
        },
      },
      svg('circle', { r: point.isSeed ? 6.5 : 4 }),
      label,
    );
    // Keyboard focus may land outside the zoomed area, so bring it in.
    const reveal = () =>
      mark.matches(':focus-visible') &&
      behaviour.translateTo(selection, point.x * picture.clientWidth, point.y * picture.clientHeight);
    select(mark).on('focus', reveal);
    return { point, mark, label, width: 0 };
  }

  return {
    element: html(
      'div',
      { class: 'map' },
      picture,
      html(
        'div',
        { class: 'zoom' },
        button('+', () => behaviour.scaleBy(selection, 1.6), { 'aria-label': 'Zoom in' }),
        button('−', () => behaviour.scaleBy(selection, 1 / 1.6), { 'aria-label': 'Zoom out' }),
        button('Reset', reset),
      ),
    ),
    show(points: Point[]) {
      const hadFocus = picture.contains(document.activeElement);
      marks = points.toSorted((a, b) => Number(b.isSeed) - Number(a.isSeed)).map(markOf);
      picture.replaceChildren(...marks.map(({ mark }) => mark));
      for (const entry of marks) entry.width = entry.label.getComputedTextLength();
      reset();
      if (hadFocus) marks.findLast(({ point }) => point.isSeed)?.mark.focus();
    },
  };
}
