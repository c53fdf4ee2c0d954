import { load as loadSource } from './core-node.js';
import english from './en.js';
import type * as browser from './index.js';

export { KenningError } from './errors.js';

export const load: typeof browser.load = (source = english, options) => loadSource(source, options);
