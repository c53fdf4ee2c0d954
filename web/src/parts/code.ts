import type { WorkerModel } from 'kenning/worker';

import { hint, html } from '../dom.js';

export const quoted = (text: string) => JSON.stringify(text);

export async function timed<Value>(call: () => Promise<Value>): Promise<[Value, number]> {
  const start = performance.now();
  return [await call(), performance.now() - start];
}

export function formatTime(milliseconds: number): string {
  if (milliseconds < 0.1) return 'under 0.1 ms';
  return milliseconds < 1000
    ? `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`
    : `${(milliseconds / 1000).toFixed(1)} s`;
}

function loading({ info }: WorkerModel): string[] {
  if (info.name === 'en') return ['', 'const model = await load();'];
  if (info.name === 'en-full')
    return ["import full from 'kenning/models/en-full';", '', 'const model = await load(full);'];
  return ['', "const model = await load('/my.kenning');"];
}

/** The JavaScript that does what the view does, the model that answered, and how long it took. */
export function codeCard(model: WorkerModel, milliseconds: number, ...lines: string[]): HTMLElement {
  return html(
    'section',
    { class: 'code', 'aria-label': 'In JavaScript' },
    html(
      'pre',
      {},
      html('code', {}, ["import { load } from 'kenning';", ...loading(model), ...lines].join('\n')),
    ),
    hint(
      `The model “${model.info.name}” took ${formatTime(milliseconds)}, with the trip to its worker and back.`,
    ),
  );
}
