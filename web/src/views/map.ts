import { hint, html } from '../dom.js';
import { model } from '../models.js';
import { codeCard, LOAD_DEFAULT, timed } from '../parts/code.js';
import { examples, field } from '../parts/fields.js';
import { type Point, scatter } from '../parts/scatter.js';
import { state, update } from '../state.js';
import { latestOnly, type View, view } from '../view.js';

const MOST_PHRASES = 6;
const NEIGHBORS = 14;

const phrasesOnMap = () =>
  [
    ...new Set(
      state.map
        .split(',')
        .map((phrase) => phrase.trim())
        .filter(Boolean),
    ),
  ].slice(-MOST_PHRASES);

/** Positions from 0 to 1 along each axis. */
async function layOut(vectors: Float32Array[]): Promise<{ x: number; y: number }[]> {
  if (vectors.length < 3) return vectors.map((_, i) => ({ x: (i + 1) / (vectors.length + 1), y: 0.5 }));
  const worker = new Worker(new URL('../layout-worker.ts', import.meta.url), { type: 'module' });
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

export function mapView(): View {
  const map = scatter((text) => {
    const phrases = phrasesOnMap();
    update({
      map: (phrases.includes(text)
        ? phrases.filter((phrase) => phrase !== text)
        : [...phrases, text].slice(-MOST_PHRASES)
      ).join(', '),
    });
  });
  const code = codeCard();
  const results = html(
    'div',
    { class: 'stack', hidden: true },
    map.element,
    hint(
      'Click a neighbour to explore it, or a bold phrase to take it away. Zoom in for the labels that do not fit. Nearness matters on a t-SNE map; the axes mean nothing.',
    ),
    code.element,
  );

  const refresh = latestOnly(results, async () => {
    const loaded = await model();
    const phrases = phrasesOnMap();
    const points = new Map(phrases.map((text, group) => [text, { text, group, isSeed: true }]));
    const [vectors, time] = await timed(async () => {
      for (const [group, phrase] of phrases.entries()) {
        for (const { text } of await loaded.neighbors(phrase, { limit: NEIGHBORS })) {
          if (!points.has(text)) points.set(text, { text, group, isSeed: false });
        }
      }
      return loaded.embedAll(points.keys());
    });
    const positions = await layOut(vectors);
    map.show([...points.values()].map((point, i): Point => ({ x: 0, y: 0, ...point, ...positions[i] })));
    code.show(
      [
        LOAD_DEFAULT,
        `const phrases = ${JSON.stringify(phrases)};`,
        `const near = phrases.flatMap((phrase) => model.neighbors(phrase, { limit: ${NEIGHBORS} }));`,
        'const vectors = model.embedAll([...phrases, ...near.map(({ text }) => text)]); // for t-SNE',
      ],
      time,
    );
  });

  return view(
    'A map of meanings',
    'Each phrase brings its nearest neighbours, and t-SNE flattens their many dimensions to two.',
    refresh,
    field(`Up to ${MOST_PHRASES} phrases, with commas between`, 'map'),
    examples([
      ['science', { map: 'black hole, neural network, climate change, immune system' }],
      ['shopping', { map: 'free shipping, refund, credit card, running shoes' }],
      ['kitchen', { map: 'bake bread, red wine, hot dog, olive oil' }],
    ]),
    results,
  );
}
