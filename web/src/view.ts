import { KenningError } from 'kenning/worker';

import { button, html } from './dom.js';

export interface View {
  element: HTMLElement;
  /** Brings the view up to date with the state and the model. */
  refresh(): void;
}

export function view(title: string, introduction: string, refresh: () => void, ...children: Node[]): View {
  return {
    element: html(
      'div',
      { class: 'view' },
      html('h2', {}, title),
      html('p', { class: 'lead' }, introduction),
      ...children,
    ),
    refresh,
  };
}

export function showFailure(error: unknown, retry?: () => void): void {
  // A model that was replaced rejects the calls that were still waiting on it.
  if (error instanceof KenningError && error.code === 'disposed') return;
  const message = error instanceof Error ? error.message : String(error);
  const failure = html(
    'p',
    { class: 'failure' },
    html('span', {}, `${message}.`),
    retry && button('Try again', retry),
  );
  document.querySelector('#notice')?.replaceChildren(failure);
}

export function clearFailure(): void {
  document.querySelector('#notice')?.replaceChildren();
}

/**
 * Runs `task` one at a time. Calls made meanwhile become one more run, so fast typing never builds a queue.
 * While the last run has failed, `results` is hidden, since it answers an earlier question.
 */
export function latestOnly(results: HTMLElement, task: () => Promise<void>): () => void {
  let running = false;
  let again = false;
  const start = () => {
    again = running;
    if (running) return;
    running = true;
    results.ariaBusy = 'true';
    task()
      .then(
        () => (results.hidden = false),
        (error: unknown) => {
          results.hidden = true;
          if (!again) showFailure(error, () => (clearFailure(), start()));
        },
      )
      .finally(() => {
        running = false;
        if (again) start();
        else results.ariaBusy = 'false';
      });
  };
  return start;
}
