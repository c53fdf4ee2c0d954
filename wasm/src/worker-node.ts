import { loadInWorker as loadSource } from './core-worker-node.js';
import english from './en.js';
import type * as browser from './worker.js';

export { KenningError } from './errors.js';

export const loadInWorker: typeof browser.loadInWorker = (source = english, options) =>
  loadSource(source, options);
