// The one place for waiting, failure and stale results.
import { button, type Child, html, present } from './dom.js';
import { wordingOf } from './failure.js';

export interface Answer {
  element: HTMLElement;
  /** Drops the run in hand, and starts another. */
  refresh(this: void): void;
}

/**
 * Shows what the latest run of `work` gives. Until then the last results are faded and cannot be downloaded, and a
 * failure takes their place. `signal` aborts as soon as a run's results are no longer wanted.
 */
export function answer(work: (signal: AbortSignal) => Promise<Child[]>): Answer {
  const element = html('div', { class: 'answer' });
  let run = new AbortController();

  async function show(signal: AbortSignal): Promise<void> {
    let failure: HTMLElement | undefined;
    const children = await work(signal).catch((error: unknown) => {
      const wording = html('span', {}, wordingOf(error));
      return [
        (failure = html('p', { class: 'failure', role: 'alert' }, wording, button('Try again', refresh))),
      ];
    });
    if (signal.aborted) return;
    element.replaceChildren(...present(children));
    element.ariaBusy = 'false';
    failure?.scrollIntoView({ block: 'nearest' });
  }

  function refresh(): void {
    run.abort();
    run = new AbortController();
    element.ariaBusy = 'true';
    for (const stale of element.querySelectorAll<HTMLButtonElement>('.download')) stale.disabled = true;
    void show(run.signal);
  }

  return { element, refresh };
}
