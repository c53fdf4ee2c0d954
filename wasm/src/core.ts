// The entry that names no model, so that a bundle holds only those that its app imports.
import { loadWith } from './loading.js';
import { Model } from './model.js';
import type { LoadOptions, ModelSource } from './types.js';

export type { Classifier } from './classifier.js';
export { type ErrorCode, KenningError } from './errors.js';
export type { Model } from './model.js';
export type { TextIndex } from './text-index.js';
export type * from './types.js';

/** Loads a model from an address, a path (in Node), bytes, a `Blob` or a `Response`. */
export function load(source: ModelSource, options?: LoadOptions): Promise<Model> {
  return loadWith(Model.open, source, options);
}
