import { button, html } from '../dom.js';
import { onChange, state, type State, update } from '../state.js';

// Some browsers' spelling checkers send text to a server.
export const PRIVATE_TEXT = { spellcheck: 'false', autocomplete: 'off', autocapitalize: 'off' };

/** A text box that stays equal to one part of the state. */
export function field(label: string, key: keyof State): HTMLElement {
  const input = html('input', {
    type: 'text',
    maxlength: 300,
    ...PRIVATE_TEXT,
    oninput: () => update({ [key]: input.value }),
  });
  const sync = () => input.value !== state[key] && (input.value = state[key]);
  sync();
  onChange(sync);
  return html('label', { class: 'field' }, html('span', {}, label), input);
}

export function examples(choices: [label: string, change: Partial<State>][]): HTMLElement {
  const chips = choices.map(([label, change]) => button(label, () => update(change), { class: 'chip' }));
  return html(
    'div',
    { class: 'examples', role: 'group', 'aria-label': 'Examples' },
    html('span', {}, 'Try'),
    ...chips,
  );
}

export function phrasePair(pairs: [string, string][]): HTMLElement {
  const swappable = (label: string, key: 'a' | 'b') => {
    const swap = () => update({ [key]: state[key].trim().split(/\s+/).reverse().join(' ') });
    const description = `Swap the word order of the ${label.toLowerCase()}`;
    return html(
      'div',
      { class: 'swappable' },
      field(label, key),
      button('⇄', swap, { 'aria-label': description, title: description }),
    );
  };
  return html(
    'div',
    {},
    html('div', { class: 'columns' }, swappable('First phrase', 'a'), swappable('Second phrase', 'b')),
    examples(pairs.map(([a, b]) => [`${a} · ${b}`, { a, b }])),
  );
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
