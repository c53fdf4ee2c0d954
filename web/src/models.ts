// Loads each model once, in a worker, when a view first needs it.
import fullUrl from 'kenning/models/en-full';
import { loadInWorker, type ModelSource, type WorkerModel } from 'kenning/worker';

import { html } from './dom.js';

/** A long list has a worker of its own, so that indexing never holds up the other views. */
type Role = 'main' | 'full' | 'list';

const loading = new Map<Role, Promise<WorkerModel>>();
let ownFile: File | undefined;

async function loadWithProgress(source: ModelSource | undefined, label: string): Promise<WorkerModel> {
  const bar = html('progress', { max: 1 });
  const amount = html('span', { 'aria-hidden': 'true' });
  const row = html('label', { class: 'download' }, label, bar, amount);
  document.querySelector('#downloads')?.append(row);
  try {
    return await loadInWorker(source, {
      onProgress({ loaded, total }) {
        bar.value = loaded / total;
        amount.textContent = `${(loaded / 1e6).toFixed(1)} of ${(total / 1e6).toFixed(1)} MB`;
      },
    });
  } finally {
    row.remove();
  }
}

export function model(role: Role = 'main'): Promise<WorkerModel> {
  if (ownFile && role === 'full') role = 'main';
  let loaded = loading.get(role);
  if (!loaded) {
    loaded =
      role === 'full'
        ? loadWithProgress(fullUrl, 'Loading the count spaces')
        : loadWithProgress(ownFile, 'Loading the model');
    loading.set(role, loaded);
    // A failed download is tried again on the next use.
    loaded.catch(() => loading.get(role) === loaded && loading.delete(role));
  }
  return loaded;
}

export const wantsFullModel = () => ownFile !== undefined || loading.has('full');

export const ownFileName = () => ownFile?.name;

/** Uses `file` in every view, or with none the bundled models. A file that fails to load changes nothing. */
export async function useModelFile(file: File | undefined): Promise<void> {
  const replacement = await loadWithProgress(file, 'Loading the model');
  for (const old of loading.values())
    old.then(
      (loaded) => loaded.dispose(),
      () => undefined,
    );
  loading.clear();
  loading.set('main', Promise.resolve(replacement));
  ownFile = file;
}
