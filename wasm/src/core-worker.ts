import { loadWith } from './loading.js';
import type { LoadOptions, ModelSource } from './types.js';
import type { OpenPort } from './worker/channel.js';
import type { Reply } from './worker/protocol.js';
import { openInWorker, type WorkerModel } from './worker/remote.js';

export { type ErrorCode, KenningError } from './errors.js';
export type * from './types.js';
export type { WorkerClassifier, WorkerIndex, WorkerModel } from './worker/remote.js';

function startWorker(): Worker {
  const own = import.meta.url;
  // Bundlers follow only this very form.
  if (!own.startsWith('http') || new URL(own).origin === location.origin)
    return new Worker(new URL('./worker/main.js', import.meta.url), { type: 'module' });
  // A worker's script must be of the page's origin, but it may import from a CDN.
  const script = `import ${JSON.stringify(own.replace(/[^/]*$/, 'worker/main.js'))};`;
  return new Worker(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })), { type: 'module' });
}

const openPort: OpenPort = (onReply, onFailure) => {
  const worker = startWorker();
  worker.addEventListener('message', (event: MessageEvent<Reply>) => onReply(event.data));
  worker.addEventListener('error', (event) => onFailure(event.message || 'its script did not load'));
  worker.addEventListener('messageerror', () => onFailure('a reply could not be read'));
  return { post: (request) => worker.postMessage(request), close: () => worker.terminate() };
};

/** As `load`, but the model runs in a worker of its own, so that heavy calls never stall the page. */
export function loadInWorker(source: ModelSource, options?: LoadOptions): Promise<WorkerModel> {
  return loadWith(openInWorker(openPort), source, options);
}
