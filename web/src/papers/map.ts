import { answer } from '../answer.js';
import { hint, html } from '../dom.js';
import { model } from '../models.js';
import { examples, field } from '../parts/fields.js';
import { readingOf } from '../parts/reading.js';
import { go, state } from '../state.js';
import { type View, view } from '../view.js';
import { type Point, scatter } from './scatter.js';

const MOST_PHRASES = 30;
const MOST_NEIGHBORS = 12;

/** About how many pixels of the window's width pay for one more point. */
const WIDTH_OF_POINT = 14;

const phrasesOnMap = () => [
  ...new Set(
    state.map
      .split(',')
      .map((phrase) => phrase.trim())
      .filter(Boolean),
  ),
];

/** Positions from 0 to 1 along each axis. */
async function layOut(vectors: Float32Array[], signal: AbortSignal): Promise<{ x: number; y: number }[]> {
  if (vectors.length < 3) return vectors.map((_, i) => ({ x: (i + 1) / (vectors.length + 1), y: 0.5 }));
  signal.throwIfAborted();
  const worker = new Worker(new URL('./layout-worker.ts', import.meta.url), { type: 'module' });
  signal.addEventListener('abort', () => worker.terminate());
  const positions = await new Promise<[number, number][]>((resolve, reject) => {
    worker.onmessage = (event: MessageEvent<[number, number][]>) => resolve(event.data);
    worker.onerror = () => reject(new Error('The map could not be laid out'));
    worker.postMessage(vectors);
  }).finally(() => worker.terminate());
  const scaleOf = (axis: 0 | 1) => {
    const values = positions.map((position) => position[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    // Half by rank, which narrows the empty space between clusters and leaves more for their labels.
    return (value: number) =>
      ((value - low) / (high - low || 1) +
        values.filter((other) => other < value).length / (values.length - 1)) /
      2;
  };
  const [scaleX, scaleY] = [scaleOf(0), scaleOf(1)];
  return positions.map(([x, y]) => ({ x: scaleX(x), y: scaleY(y) }));
}

function toggle(text: string): void {
  const phrases = phrasesOnMap();
  go({
    map: (phrases.includes(text) ? phrases.filter((phrase) => phrase !== text) : [...phrases, text]).join(
      ', ',
    ),
  });
}

export function mapView(): View {
  const results = answer(async (signal) => {
    const loaded = await model();
    const phrases = phrasesOnMap();
    if (phrases.length === 0) return [hint('Type a phrase or two.')];
    if (phrases.length > MOST_PHRASES)
      throw new Error(`The map takes ${MOST_PHRASES} phrases, and you have given ${phrases.length}`);
    const limit = Math.max(
      2,
      Math.min(MOST_NEIGHBORS, Math.floor(innerWidth / WIDTH_OF_POINT / phrases.length)),
    );
    const points = new Map(phrases.map((text, group) => [text, { text, group, isSeed: true }]));
    const notes: HTMLElement[] = [];
    for (const [group, phrase] of phrases.entries()) {
      const reading = await readingOf(loaded, phrase);
      notes.push(...reading.notes);
      for (const { text } of reading.hasMeaning ? await loaded.neighbors(phrase, { limit }) : []) {
        if (!points.has(text)) points.set(text, { text, group, isSeed: false });
      }
    }
    const positions = await layOut(await loaded.embedAll(points.keys()), signal);
    const placed = [...points.values()].map((point, i): Point => ({ x: 0, y: 0, ...point, ...positions[i] }));
    return [
      ...notes,
      html(
        'div',
        {},
        scatter(placed, toggle),
        hint(
          `Each phrase has its ${limit} nearest in the model “${loaded.info.name}”. Click one to add its own, or a bold phrase to take it away.`,
        ),
      ),
    ];
  });
  return view(
    'A map of meanings',
    'A vector has hundreds of numbers. A method called t-SNE flattens them to two, so that what is near stays near. The directions mean nothing.',
    [
      field('Phrases, with commas between', 'map'),
      examples([
        ['science', { map: 'galaxy, neural network, climate change, immune system' }],
        ['shopping', { map: 'free shipping, refund, credit card, running shoes' }],
        ['kitchen', { map: 'bake bread, red wine, frying pan, olive oil' }],
      ]),
    ],
    results,
  );
}
