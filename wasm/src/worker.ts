import { loadWith } from './loading.js';
import type { LoadOptions, ModelSource } from './types.js';
import type { OpenPort } from './worker/channel.js';
import type { Reply } from './worker/protocol.js';
import { WorkerModel } from './worker/remote.js';

export { type ErrorCode, KenningError } from './errors.js';
export type * from './types.js';
export type { WorkerIndex, WorkerModel } from './worker/remote.js';

const openPort: OpenPort = (onReply, onFailure) => {
  const worker = new Worker(new URL('./worker/main.js', import.meta.url), { type: 'module' });
  worker.addEventListener('message', (event: MessageEvent<Reply>) => onReply(event.data));
  worker.addEventListener('error', (event) => onFailure(event.message || 'its script did not load'));
  worker.addEventListener('messageerror', () => onFailure('a reply could not be read'));
  return { post: (request) => worker.postMessage(request), close: () => worker.terminate() };
};

/** As `load`, but the model runs in a worker of its own, so that heavy calls never stall the page. */
export function loadInWorker(source?: ModelSource, options?: LoadOptions): Promise<WorkerModel> {
  return loadWith(WorkerModel.opener(openPort), source, options);
}
