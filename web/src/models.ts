// Loads each model once, in a worker, when a view first needs it.
import english from 'kenning/models/en';
import full from 'kenning/models/en-full';
import { KenningError, loadInWorker, type Method, type ModelSource, type WorkerModel } from 'kenning/worker';

import { html } from './dom.js';

const loading = new Map<ModelSource, Promise<WorkerModel>>();

/** Its bytes are kept, since the file may change or go. */
let own: { name: string; bytes: ArrayBuffer } | undefined;

async function loadWithProgress(source: ModelSource, signal?: AbortSignal): Promise<WorkerModel> {
  const bar = html('progress', { max: 1 });
  const amount = html('span', { 'aria-hidden': 'true' });
  const row = html(
    'label',
    { class: 'toast' },
    source === full ? 'Loading the large model' : 'Loading the model',
    bar,
    amount,
  );
  document.querySelector('#downloads')?.append(row);
  return loadInWorker(source, {
    signal,
    onProgress({ loaded, total }) {
      bar.value = loaded / total;
      amount.textContent = `${(loaded / 1e6).toFixed(1)} of ${(total / 1e6).toFixed(1)} MB`;
    },
  }).finally(() => row.remove());
}

function shared(source: ModelSource): Promise<WorkerModel> {
  const loaded = loading.get(source) ?? loadWithProgress(source);
  loading.set(source, loaded);
  // A failed download is tried again on the next use.
  loaded.catch(() => loading.get(source) === loaded && loading.delete(source));
  return loaded;
}

/** The visitor's own, or else the bundled one. */
export const model = () => shared(own?.bytes ?? english);

/** As `model`, but a bundled one stands in if that lacks the method. */
export async function modelWith(method: Method): Promise<WorkerModel> {
  const usual = await model();
  if (usual.info.methods.includes(method)) return usual;
  return shared(method.includes('-') ? full : english);
}

/** As `model`, in a worker of its own that ends with `signal`, so that long work holds nothing up. */
export async function modelUntil(signal: AbortSignal): Promise<WorkerModel> {
  const loaded = await loadWithProgress(own?.bytes ?? english, signal);
  signal.addEventListener('abort', () => void loaded.dispose());
  return loaded;
}

export const ownFileName = () => own?.name;

/** Uses `file` in every view, or with none the bundled model. A file that fails to load changes nothing. */
export async function useModelFile(file: File | undefined): Promise<void> {
  const next = file && { name: file.name, bytes: await file.arrayBuffer() };
  if (next) {
    await shared(next.bytes).catch((cause: unknown) => {
      throw new Error(
        `${next.name} was not used: ${cause instanceof KenningError ? cause.message : 'it could not be read'}`,
        { cause },
      );
    });
  }
  if (own) {
    void (await model()).dispose();
    loading.delete(own.bytes);
  }
  own = next;
}
