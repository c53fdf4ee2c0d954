import { formatScore, html } from '../dom.js';

// These bands follow the guide to thresholds in docs/api.md.
const BANDS: [least: number, words: string][] = [
  [0.85, 'Nearly the same meaning'],
  [0.55, 'Close in meaning'],
  [0.35, 'Related'],
  [0.2, 'Loosely related'],
  [0, 'Unrelated'],
];

/** By the score as it is shown, so that the two always agree. */
export function bandOf(score: number): string {
  const shown = Number(score.toFixed(2));
  return (
    BANDS.find(([least]) => shown >= least)?.[1] ?? 'Unrelated. Below zero is chance, not opposite meaning'
  );
}

/** A bar from zero, on a scale from `lowest` to 1. */
export function bar(value: number, lowest = 0, kind = ''): HTMLElement {
  const place = (at: number) => (100 * (Math.max(at, lowest) - lowest)) / (1 - lowest);
  const fill = html('span', { class: `fill ${value < 0 ? 'negative' : kind}` });
  fill.style.left = `${place(Math.min(0, value))}%`;
  fill.style.width = `${Math.abs(place(value) - place(0))}%`;
  return html('span', { class: 'bar', 'aria-hidden': 'true' }, fill);
}

export function headline(score: number, words: string): HTMLElement {
  return html(
    'div',
    { class: 'headline', role: 'status' },
    html('strong', { class: 'score-value' }, formatScore(score)),
    html('span', {}, words),
  );
}
