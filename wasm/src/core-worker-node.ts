import { Worker } from 'node:worker_threads';

import { addressOf } from './address.js';
import { messageOf } from './errors.js';
import { loadWith } from './loading.js';
import { pathOf, readLocal } from './read-local.js';
import type * as browser from './core-worker.js';
import type { OpenPort } from './worker/channel.js';
import { openInWorker } from './worker/remote.js';

export { KenningError } from './errors.js';

const openPort: OpenPort = (onReply, onFailure) => {
  const script = addressOf(() => new URL('./worker/main-node.js', import.meta.url), 'worker/main-node.js');
  // Flags such as --input-type apply to the main script alone, and would stop a worker.
  const worker = new Worker(pathOf(String(script)), { execArgv: [] });
  worker.on('message', onReply);
  worker.on('error', (error) => onFailure(messageOf(error)));
  worker.on('exit', () => onFailure('it exited'));
  return {
    post: (request) => worker.postMessage(request),
    close: () => void worker.terminate(),
    setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
  };
};

export const loadInWorker: typeof browser.loadInWorker = (source, options) =>
  loadWith(openInWorker(openPort), source, options, readLocal);
