import { card, hint, html } from '../dom.js';

export const quoted = (text: string) => JSON.stringify(text);

export const LOAD_DEFAULT = `import { load } from 'kenning';\nconst model = await load();`;
export const LOAD_FULL = `import { load } from 'kenning';\nimport full from 'kenning/models/en-full';\nconst model = await load(full);`;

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

/** The JavaScript that does what the view does, and how long that took. */
export function codeCard() {
  const code = html('code');
  const time = hint();
  return {
    element: card('In JavaScript', html('pre', {}, code), time),
    show(lines: string[], milliseconds: number) {
      code.textContent = lines.join('\n');
      time.textContent = `That took ${formatTime(milliseconds)}, including the trip to a worker and back.`;
    },
  };
}
