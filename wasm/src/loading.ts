// What every way of loading shares: the WebAssembly module, the model's bytes, progress and abort.
import { addressOf } from './address.js';
import { asBytes, asLocation, checkKeys, invalid, numberOption, sizeOf } from './arguments.js';
import type { Disposable } from './disposable.js';
import { download, nameOf, type ReadLocal } from './download.js';
import { KenningError, messageOf, naming } from './errors.js';
import type { LoadOptions, ModelSource } from './types.js';

// The smallest module with SIMD and exceptions: a tag, and a function that splats a zero.
// prettier-ignore
const PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 8, 2, 96, 0, 1, 123, 96, 0, 0, 3, 2, 1, 0, 13, 3, 1, 0, 1, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];

/** Compiled code holds no state, so models may share it. */
const modules = new Map<string, WebAssembly.Module>();

async function compile(options: LoadOptions, readLocal?: ReadLocal): Promise<WebAssembly.Module> {
  const { wasm = addressOf(() => new URL('./kenning.wasm', import.meta.url), 'kenning.wasm') } = options;
  if (Object.prototype.toString.call(wasm) === '[object WebAssembly.Module]') return wasm;
  if (typeof WebAssembly !== 'object' || !WebAssembly.validate(Uint8Array.from(PROBE))) {
    throw new KenningError(
      'unsupported-runtime',
      'Kenning needs WebAssembly with SIMD and exceptions: Chrome 95, Firefox 100, Safari 16.4 or later',
    );
  }
  const address = asLocation(wasm);
  const source = address ?? asBytes(wasm);
  if (source === undefined) throw invalid('wasm', 'a URL, a path, bytes or a WebAssembly.Module', wasm);
  const location = address ?? 'wasm';
  const known = address === undefined ? undefined : modules.get(address);
  if (known) return known;
  const parts = await download(source, { ...options, onProgress: undefined }, readLocal).catch(
    (error: unknown) => {
      throw naming(location, error);
    },
  );
  const bytes = new Uint8Array(sizeOf(parts));
  parts.reduce((at, part) => (bytes.set(part, at), at + part.length), 0);
  if (bytes[0] !== 0) {
    const html = new TextDecoder().decode(bytes.subarray(0, 200)).trimStart().startsWith('<');
    const found = html ? 'an HTML page' : 'something else';
    throw new KenningError(
      html ? 'html-page' : 'wrong-format',
      `${location}: found ${found}, not WebAssembly. Serve kenning.wasm there, or pass the wasm option`,
    );
  }
  const module = await WebAssembly.compile(bytes).catch((cause: unknown) => {
    throw new KenningError(
      'unsupported-runtime',
      `${location}: ${messageOf(cause)}. A Content-Security-Policy must allow 'wasm-unsafe-eval'`,
      { cause },
    );
  });
  if (address !== undefined) modules.set(address, module);
  return module;
}

/** `open` gets the file as a promise, so that it can start an instance or a worker during the download. */
export async function loadWith<Loaded extends Disposable>(
  open: (module: WebAssembly.Module, file: Promise<Uint8Array[]>) => Promise<Loaded>,
  source: ModelSource,
  options: LoadOptions = {},
  readLocal?: ReadLocal,
): Promise<Loaded> {
  checkKeys(options, ['onProgress', 'signal', 'cache', 'wasm', 'stallTimeout']);
  numberOption(options.stallTimeout, 'stallTimeout', 0, 1);
  const { onProgress, signal } = options;
  if (onProgress !== undefined && typeof onProgress !== 'function')
    throw invalid('onProgress', 'a function', onProgress);
  if (signal !== undefined && typeof signal?.aborted !== 'boolean')
    throw invalid('signal', 'an AbortSignal', signal);
  const named = (error: unknown) => Promise.reject(naming(nameOf(source), error) as Error);
  // One failure stops the other download too.
  const stop = new AbortController();
  const forward = () => stop.abort();
  signal?.addEventListener('abort', forward);
  let loaded: Loaded | undefined;
  try {
    signal?.throwIfAborted();
    const stoppable = { ...options, signal: stop.signal };
    const file = download(source, stoppable, readLocal);
    const opening = compile(stoppable, readLocal).then((module) => open(module, file).catch(named));
    const [opened, parts] = await Promise.all([opening, file.catch(named)]);
    loaded = opened;
    signal?.throwIfAborted();
    const total = sizeOf(parts);
    onProgress?.({ loaded: total, total });
    return loaded;
  } catch (error) {
    stop.abort();
    loaded?.dispose();
    throw signal?.aborted
      ? new KenningError('aborted', 'loading was aborted', { cause: signal.reason })
      : error;
  } finally {
    signal?.removeEventListener('abort', forward);
  }
}
