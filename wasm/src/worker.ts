import {
  loadInWorker as loadSource,
  type LoadOptions,
  type ModelSource,
  type WorkerModel,
} from './core-worker.js';
import english from './en.js';

export * from './core-worker.js';

/** As `load`, but the model runs in a worker of its own, so that heavy calls never stall the page. */
export function loadInWorker(source: ModelSource = english, options?: LoadOptions): Promise<WorkerModel> {
  return loadSource(source, options);
}
