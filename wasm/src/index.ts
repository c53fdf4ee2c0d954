import { loadWith } from './loading.js';
import { Model } from './model.js';
import type { LoadOptions, ModelSource } from './types.js';

export { type ErrorCode, KenningError } from './errors.js';
export type { Model } from './model.js';
export type { TextIndex } from './text-index.js';
export type * from './types.js';

/**
 * Loads a model: by default the bundled English one.
 *
 * @example
 * const model = await load();
 * model.similarity('win a battle', 'fight a war');
 */
export function load(source?: ModelSource, options?: LoadOptions): Promise<Model> {
  return loadWith(Model.open, source, options);
}
