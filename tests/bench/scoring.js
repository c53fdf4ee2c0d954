import { writeFileSync } from 'node:fs';

import { kenning } from '../support/paths.js';
import { read } from './rival-files.js';
import { systems } from './rivals.js';
import { cached, digest, inWork } from './settings.js';

/**
 * Gives a function from a set's file to `kenning eval`'s measures of a system's vectors. Kenning embeds in the
 * browser that `call` reaches. The rivals do not change and take minutes, so their vectors are kept.
 */
export function scorerFor(name, call) {
  let rival;
  async function vectorFile(texts) {
    if (name.startsWith('kenning')) {
      writeFileSync(
        inWork('vectors/kenning'),
        await call('vectorsOf', name, null, JSON.parse(texts)),
        'base64',
      );
      return inWork('vectors/kenning');
    }
    return cached(`vectors/${name}-${digest(texts)}`, async () => {
      rival ??= await systems[name](read);
      const vectors = await rival.embedAll(JSON.parse(texts));
      return Buffer.concat(vectors.map((vector) => Buffer.from(Float32Array.from(vector).buffer)));
    });
  }
  return async (file) => {
    const vectors = await vectorFile(kenning(['eval', file, '--list-texts']));
    return JSON.parse(kenning(['eval', file, '--embeddings', vectors, '--resamples', '0', '--json'])).scores
      .all;
  };
}
