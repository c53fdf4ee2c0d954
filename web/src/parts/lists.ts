// A list of results always gives its count, and a way to see the rest.
import { button, type Child, formatCount, formatScore, html } from '../dom.js';

const LONGEST_SHOWN = 300;
const MOST_IN_A_STEP = 500;

/** Shows `first` of the items, and then more each time it is asked. */
export function paged<Item>(
  items: readonly Item[],
  first: number,
  draw: (item: Item, position: number) => Node,
): HTMLElement {
  const list = html('ol', { class: 'rows' });
  const extend = (count: number) => {
    const shown = list.childElementCount;
    list.append(...items.slice(shown, shown + count).map((item, i) => html('li', {}, draw(item, shown + i))));
    more.hidden = list.childElementCount === items.length;
    more.textContent = `Show more (${formatCount(list.childElementCount)} of ${formatCount(items.length)})`;
  };
  const more = button('', () => extend(Math.min(MOST_IN_A_STEP, 2 * list.childElementCount)), {
    class: 'more',
  });
  extend(first);
  return html('div', {}, list, more);
}

/** A long text is cut, with a button for the whole. */
export function textOf(text: string): HTMLElement {
  if (text.length <= LONGEST_SHOWN) return html('span', {}, text);
  const whole = button(`Show all ${formatCount(text.length)} characters`, () => shown.replaceChildren(text), {
    class: 'more',
  });
  const shown = html('span', {}, `${text.slice(0, LONGEST_SHOWN)}… `, whole);
  return shown;
}

export function highlighted(text: string, ranges: readonly [number, number][]): HTMLElement {
  const parts = ranges.flatMap(([start, end], i) => [
    text.slice(ranges[i - 1]?.[1] ?? 0, start),
    html('mark', {}, text.slice(start, end)),
  ]);
  return html('span', {}, ...parts, text.slice(ranges.at(-1)?.[1] ?? 0));
}

/** A result, with something small before it and its score after. */
export function row(before: Child, content: Child, score?: number): HTMLElement {
  return html(
    'div',
    { class: 'row' },
    before && html('span', { class: 'before' }, before),
    html('span', { class: 'content' }, content),
    score !== undefined && html('span', { class: 'figure' }, formatScore(score)),
  );
}
