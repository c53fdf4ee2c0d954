// Lays unit vectors out in two dimensions with t-SNE, away from the page's thread.
import { TSNE } from '@keckelt/tsne';

const STEPS = 600;

addEventListener('message', ({ data: vectors }: MessageEvent<Float32Array[]>) => {
  const distance = (a: Float32Array, b: Float32Array) =>
    2 - 2 * a.reduce((sum, value, i) => sum + value * (b[i] ?? 0), 0);
  // A wide neighbourhood keeps each cluster loose enough for its labels.
  const tsne = new TSNE({ epsilon: 10, perplexity: Math.max(1, Math.min(30, vectors.length / 2.5)), dim: 2 });
  tsne.initDataDist(vectors.map((a) => vectors.map((b) => distance(a, b))));
  for (let step = 0; step < STEPS; step++) tsne.step();
  postMessage(tsne.getSolution());
});
