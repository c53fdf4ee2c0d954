import type { LoadOptions, ModelSource } from './types.js';
import { loadWith } from './loading.js';
import { Model } from './model.js';
import english from './en.js';

export type * from './core.js';
export { KenningError } from './errors.js';

/**
 * Loads a model: by default the bundled English one.
 *
 * @example
 * const model = await load();
 * model.similarity('win a battle', 'fight a war');
 */
export function load(source: ModelSource = english, options?: LoadOptions): Promise<Model> {
  return loadWith(Model.open, source, options);
}
