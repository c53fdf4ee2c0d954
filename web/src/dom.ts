// Builds elements. A string child is always a text node, so what a visitor types can never become markup.
export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;

export const present = (children: Child[]) =>
  children.filter((child) => child !== false && child !== undefined);

function fill<Built extends Element>(element: Built, attributes: Attributes, children: Child[]): Built {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function')
      element.addEventListener(name.slice('on'.length), value as EventListener);
    else if (value !== undefined && value !== false)
      element.setAttribute(name, value === true ? '' : String(value));
  }
  element.append(...present(children));
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function button(label: string, onclick: () => void, attributes: Attributes = {}) {
  return html('button', { type: 'button', onclick, ...attributes }, label);
}

export function card(title: string, ...children: Child[]) {
  return html('section', { class: 'card' }, html('h2', {}, title), ...children);
}

export function hint(...children: Child[]) {
  return html('p', { class: 'hint' }, ...children);
}

export function terms(meanings: Record<string, string>) {
  return html(
    'dl',
    {},
    ...Object.entries(meanings).flatMap(([term, meaning]) => [html('dt', {}, term), html('dd', {}, meaning)]),
  );
}

/** With a true minus sign, and never "-0.00". */
export function formatScore(score: number, digits = 2): string {
  const text = Math.abs(score).toFixed(digits);
  return score < 0 && Number(text) > 0 ? `−${text}` : text;
}

export const formatCount = (count: number) => count.toLocaleString('en');

export const counted = (count: number, noun: string) =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
