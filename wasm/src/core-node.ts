// The entries in Node add files. Those for browsers must name no Node module.
import type * as browser from './core.js';
import { loadWith } from './loading.js';
import { Model } from './model.js';
import { readLocal } from './read-local.js';

export { KenningError } from './errors.js';

export const load: typeof browser.load = (source, options) =>
  loadWith(Model.open, source, options, readLocal);
