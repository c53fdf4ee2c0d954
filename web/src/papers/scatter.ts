// A zoomable map of points, in which every label has room.
import { select } from 'd3-selection';
import { type D3ZoomEvent, zoom, zoomIdentity } from 'd3-zoom';

import { button, html, svg } from '../dom.js';

export interface Point {
  text: string;
  group: number;
  isSeed: boolean;
  /** From 0 to 1. */
  x: number;
  y: number;
}

interface Mark {
  point: Point;
  element: SVGGElement;
  x: number;
  y: number;
}

const LINE = 24;
const MARGIN = 14;
const GAP = 12;
const LEAST_LINES = 16;
const COLOURS = 6;
const ZOOM_STEP = 1.6;

/** The map has this many times the area of its labels. */
const ROOMINESS = 3;

/** Moves each mark to the nearest place where its label overlaps no other, and gives the height that they need. */
function arrange(marks: Mark[], width: number): number {
  const room = width - 2 * MARGIN;
  const lengths = marks.map(({ element }) => Math.min(room, element.getBBox().width + GAP));
  const wanted = Math.max(
    LEAST_LINES,
    Math.ceil((ROOMINESS * lengths.reduce((sum, length) => sum + length, 0)) / room),
  );
  const lines = Array.from({ length: wanted + marks.length }, (): [start: number, end: number][] => []);
  for (const [i, mark] of marks.entries()) {
    const length = lengths[i] ?? 0;
    const [x, y] = [mark.point.x * (room - length), mark.point.y * (wanted - 1)];
    const places = lines.flatMap((taken, line) =>
      [x, ...taken.flatMap(([start, end]) => [start - length, end])]
        .filter(
          (left) =>
            left >= 0 &&
            left <= room - length &&
            taken.every(([start, end]) => left <= start - length || left >= end),
        )
        .map((left) => ({ left, line, distance: Math.hypot(left - x, LINE * (line - y)) })),
    );
    const { left, line } = places.reduce((best, place) => (place.distance < best.distance ? place : best));
    lines[line]?.push([left, left + length]);
    [mark.x, mark.y] = [MARGIN + left + GAP / 2, MARGIN + LINE * (line + 0.5)];
  }
  return Math.max(...marks.map(({ y }) => y)) + LINE / 2 + MARGIN;
}

function markOf(point: Point, onPick: (text: string) => void): Mark {
  const element = svg(
    'g',
    {
      class: `mark group-${point.group % COLOURS}${point.isSeed ? ' seed' : ''}`,
      role: 'button',
      tabindex: 0,
      onclick: () => onPick(point.text),
      onkeydown(event: KeyboardEvent) {
        if (event.key !== 'Enter' && event.key !== ' ') return;
        event.preventDefault();
        onPick(point.text);
      },
    },
    svg('circle', { r: point.isSeed ? 6 : 3.5 }),
    svg('text', { x: 9, y: 4.5 }, point.text),
  );
  return { point, element, x: 0, y: 0 };
}

/** Earlier points keep their places best. */
export function scatter(points: Point[], onPick: (text: string) => void): HTMLElement {
  const marks = points.map((point) => markOf(point, onPick));
  const picture = svg(
    'svg',
    { class: 'scatter', role: 'group', 'aria-label': 'Map of phrases' },
    ...marks.map(({ element }) => element),
  );
  let transform = zoomIdentity;
  const behaviour = zoom<SVGSVGElement, unknown>()
    .scaleExtent([1, 6])
    // Until it is zoomed, a finger or the wheel scrolls the page.
    .filter((event: MouseEvent) => event.ctrlKey || (transform.k > 1 && event.type !== 'wheel'))
    .on('zoom', (event: D3ZoomEvent<SVGSVGElement, unknown>) => {
      transform = event.transform;
      for (const { element, x, y } of marks)
        element.setAttribute('transform', `translate(${transform.apply([x, y]).join()})`);
    });
  const selection = select(picture).call(behaviour);
  const reset = () => behaviour.transform(selection, zoomIdentity);
  const centreOn = ({ x, y }: Mark) => behaviour.translateTo(selection, x, y);

  // The middle of the map may be empty, so zooming goes to the phrase that is nearest to it.
  function zoomIn(): void {
    const [x, y] = transform.invert([picture.clientWidth / 2, picture.clientHeight / 2]);
    const distance = (mark: Mark) => Math.hypot(mark.x - x, mark.y - y);
    behaviour.scaleBy(selection, ZOOM_STEP);
    centreOn(
      marks
        .filter(({ point }) => point.isSeed)
        .reduce((best, mark) => (distance(mark) < distance(best) ? mark : best)),
    );
  }

  for (const mark of marks)
    select(mark.element).on('focus', () => mark.element.matches(':focus-visible') && centreOn(mark));
  const ruler = html('div');
  new ResizeObserver(() => {
    if (ruler.clientWidth === 0) return;
    const height = arrange(marks, ruler.clientWidth);
    picture.style.height = `${height}px`;
    behaviour.translateExtent([
      [0, 0],
      [ruler.clientWidth, height],
    ]);
    reset();
  }).observe(ruler);

  const controls = html(
    'div',
    { class: 'zoom' },
    button('+', zoomIn, { 'aria-label': 'Zoom in' }),
    button('−', () => behaviour.scaleBy(selection, 1 / ZOOM_STEP), { 'aria-label': 'Zoom out' }),
    button('Reset', reset),
  );
  return html('div', { class: 'map' }, controls, ruler, picture);
}
