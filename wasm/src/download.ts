// Gets a file's bytes from wherever the caller has it.
import { IN_PACKAGE } from './address.js';
import { asBytes, asLocation, invalid } from './arguments.js';
import { KenningError, messageOf } from './errors.js';
import type { LoadOptions, ModelSource } from './types.js';

const MAX_FILE_BYTES = 1_000_000_000;
const STALL_TIMEOUT = 30_000;
const LONGEST_TIMER = 2 ** 31 - 1;

/** The core checks this too, but only once it has been given the whole file. */
export function checkFileSize(bytes: number): void {
  if (bytes > MAX_FILE_BYTES)
    throw new KenningError('limit-exceeded', 'a model may have at most 1 GB. Use `kenning pack`');
}

/** Reads a location that `fetch` cannot, or gives `undefined` for one that it can. */
export type ReadLocal = (location: string) => Promise<Uint8Array> | undefined;

/** The length in a Kenning file's header. Content-Length may be missing, or count compressed bytes. */
function declaredLength(parts: readonly Uint8Array[]): number {
  const header = Uint8Array.from(parts.slice(0, 20).flatMap((part) => [...part.subarray(0, 20)]));
  return header.length >= 20 && header[0] === 0x89 ? new DataView(header.buffer).getUint32(16, true) : 0;
}

function unlessStalled<Value>(
  waiting: Promise<Value>,
  { stallTimeout = STALL_TIMEOUT }: LoadOptions,
): Promise<Value> {
  return new Promise((resolve, reject) => {
    const giveUp = () =>
      reject(
        new KenningError(
          'fetch-failed',
          `nothing came for ${stallTimeout} ms. Check the connection, and try again`,
        ),
      );
    const timer = setTimeout(giveUp, Math.min(stallTimeout, LONGEST_TIMER));
    void waiting.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

async function fetchOnce(location: string, cache: RequestCache, options: LoadOptions): Promise<Response> {
  const request = new AbortController();
  const abort = () => request.abort();
  options.signal?.addEventListener('abort', abort);
  return unlessStalled(fetch(location, { signal: request.signal, cache }), options).catch(
    (error: unknown) => {
      abort();
      throw error;
    },
  );
}

/** "no-cache" keeps the file but asks the server before each use, so a copy is stale only if it cannot be asked. */
function fetchOrRecall(location: string, options: LoadOptions): Promise<Response> {
  if (options.cache === false) return fetchOnce(location, 'no-store', options);
  return fetchOnce(location, 'no-cache', options).catch((error: unknown) => {
    if (options.signal?.aborted || error instanceof KenningError) throw error;
    return fetchOnce(location, 'force-cache', options);
  });
}

async function readStream(stream: ReadableStream<Uint8Array>, options: LoadOptions): Promise<Uint8Array[]> {
  const { onProgress, signal } = options;
  if (typeof stream?.getReader !== 'function') throw invalid("the model's body", 'a ReadableStream', stream);
  const reader = stream.getReader();
  const cancel = () => void reader.cancel().catch(() => undefined);
  signal?.addEventListener('abort', cancel);
  const parts: Uint8Array[] = [];
  try {
    for (let loaded = 0, total = 0; ;) {
      const { value } = await unlessStalled(reader.read(), options).catch((cause: unknown) => {
        if (cause instanceof KenningError) throw cause;
        throw new KenningError('truncated', `the download broke off after ${loaded} bytes. Try again`, {
          cause,
        });
      });
      if (!value) return parts;
      parts.push(value);
      loaded += value.length;
      total ||= declaredLength(parts);
      checkFileSize(Math.max(loaded, total));
      if (loaded < total) onProgress?.({ loaded, total });
    }
  } finally {
    signal?.removeEventListener('abort', cancel);
    cancel();
  }
}

async function readResponse(response: Response, options: LoadOptions): Promise<Uint8Array[]> {
  if (response.bodyUsed || response.body?.locked)
    throw new KenningError('invalid-argument', 'this Response has been read already');
  if (response.ok) return response.body ? readStream(response.body, options) : [];
  void response.body?.cancel();
  throw new KenningError('fetch-failed', `the server answered ${response.status}. Check the address`);
}

async function readLocation(
  location: string,
  options: LoadOptions,
  readLocal?: ReadLocal,
): Promise<Uint8Array[]> {
  if (!readLocal && location.startsWith(IN_PACKAGE) && !('location' in globalThis))
    throw new KenningError(
      'fetch-failed',
      "the package's files have no address here. Pass the model's bytes, and the module as `wasm`",
    );
  const found = await (readLocal?.(location) ?? fetchOrRecall(location, options)).catch((cause: unknown) => {
    if (cause instanceof KenningError) throw cause;
    throw new KenningError(
      'fetch-failed',
      `could not read the file (${messageOf(cause)}). Check the address`,
      { cause },
    );
  });
  return 'ok' in found ? readResponse(found, options) : [found];
}

export function nameOf(source: ModelSource): string | undefined {
  const { url, name } = Object(source) as Partial<Response & File>;
  return asLocation(asLocation(source) ?? url ?? name)?.slice(0, 300);
}

export async function download(
  source: ModelSource,
  options: LoadOptions,
  readLocal?: ReadLocal,
): Promise<Uint8Array[]> {
  const bytes = asBytes(source);
  if (bytes) {
    checkFileSize(bytes.length);
    return [bytes];
  }
  const location = asLocation(source);
  if (location !== undefined) return readLocation(location, options, readLocal);
  if (typeof source === 'object' && source !== null) {
    if ('ok' in source) return readResponse(source, options);
    if ('stream' in source && typeof source.stream === 'function')
      return readStream(source.stream(), options);
  }
  throw invalid('the model', 'a URL, a path, bytes, a Blob or a Response', source);
}
