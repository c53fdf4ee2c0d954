import type { Answer } from './answer.js';
import { type Child, html } from './dom.js';

export interface View {
  element: HTMLElement;
  /** Brings the view up to date with the state and the model. */
  refresh(): void;
}

/** A heading, the controls that ask, and the answer straight below them. */
export function view(
  title: string,
  lead: string,
  question: Child[],
  result: Answer,
  ...after: Child[]
): View {
  const asked = html('div', { class: 'question' }, ...question);
  return {
    element: html(
      'div',
      {},
      html('h1', {}, title),
      html('p', { class: 'lead' }, lead),
      asked,
      result.element,
      ...after,
    ),
    refresh() {
      // On a small screen the answer to a keystroke or a click may be out of sight.
      const { top } = result.element.getBoundingClientRect();
      const hasAnswered = result.element.ariaBusy !== null;
      if (hasAnswered && (top > 0.6 * innerHeight || top < -0.2 * innerHeight)) asked.scrollIntoView();
      result.refresh();
    },
  };
}
