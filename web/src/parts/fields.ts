import { button, html } from '../dom.js';
import { go, linkTo, onChange, state, type State, update } from '../state.js';

// Some browsers' spelling checkers send text to a server.
export const PRIVATE_TEXT = { spellcheck: 'false', autocomplete: 'off', autocapitalize: 'off' };

export const labelled = (label: string, control: Node) =>
  html('label', { class: 'field' }, html('span', {}, label), control);

/** A text box that stays equal to one part of the state. */
export function field(label: string, key: keyof State): HTMLElement {
  const input = html('input', {
    type: 'text',
    ...PRIVATE_TEXT,
    oninput: () => update({ [key]: input.value }),
  });
  const sync = () => input.value !== state[key] && (input.value = state[key]);
  sync();
  onChange(sync);
  return labelled(label, input);
}

/** With `isCurrent` it is a tab, which lasts as long as the page. */
export function link(label: string, change: Partial<State>, isCurrent?: () => boolean): HTMLElement {
  const follow = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(change);
  };
  const anchor = html('a', { onclick: follow }, label);
  const sync = () => {
    anchor.href = linkTo(change);
    anchor.ariaCurrent = isCurrent?.() ? 'page' : null;
  };
  sync();
  if (isCurrent) onChange(sync);
  return anchor;
}

export function examples(choices: [label: string, change: Partial<State>][]): HTMLElement {
  const chips = choices.map(([label, change]) => button(label, () => go(change), { class: 'chip' }));
  return html(
    'div',
    { class: 'examples', role: 'group', 'aria-label': 'Examples' },
    html('span', {}, 'Try'),
    ...chips,
  );
}

export const examplesOf = (key: keyof State, texts: string[]) =>
  examples(texts.map((text) => [text, { [key]: text }]));

export function phrasePair(
  [first, second]: [keyof State, keyof State],
  pairs: [string, string][],
): HTMLElement[] {
  return [
    html('div', { class: 'columns' }, field('First phrase', first), field('Second phrase', second)),
    examples(pairs.map(([a, b]) => [`${a} · ${b}`, { [first]: a, [second]: b }])),
  ];
}

export function choice(
  options: string[],
  chosen: number,
  onChoose: (position: number) => void,
): HTMLSelectElement {
  const select = html(
    'select',
    { onchange: () => onChoose(select.selectedIndex) },
    ...options.map((option) => html('option', {}, option)),
  );
  select.selectedIndex = chosen;
  return select;
}

export function checkbox(label: string, checked: boolean, onToggle: (checked: boolean) => void): HTMLElement {
  const input = html('input', { type: 'checkbox', checked, onchange: () => onToggle(input.checked) });
  return html('label', { class: 'check' }, input, label);
}

export function filePicker(label: string, accept: string, onFile: (file: File) => void): HTMLElement {
  const input = html('input', {
    type: 'file',
    accept,
    class: 'unseen',
    onchange() {
      if (input.files?.[0]) onFile(input.files[0]);
      input.value = '';
    },
  });
  return html('label', { class: 'button' }, input, label);
}
