// Moves texts, bytes and options into one WebAssembly instance.
import { checkKeys, countOption, invalid, numberOption, sizeOf, stringOption } from './arguments.js';
import { allocate, KenningError, messageOf } from './errors.js';
import createInstance, { type Instance, type Result } from './kenning.js';
import type { ScoreOptions, Vector } from './types.js';

const MAX_CALL_CHARACTERS = 200_000_000;
const MAX_CALL_BYTES = 2_000_000_000;
const LONGEST_VECTOR = 1024;
const BATCH_TEXTS = 256;
const BATCH_CHARACTERS = 65_536;
/** Small enough a batch that the largest records stay within one call's limit. */
const CHARACTERS_OF_RECORD = 2048;

export const EMBED_KEYS = ['method', 'type'];
export const SCORE_KEYS = [...EMBED_KEYS, 'inference', 'merge'];
export const LIST_KEYS = [...SCORE_KEYS, 'limit'];

export function unwrap<Value>(result: Result<Value>): Value {
  if (typeof result === 'object' && result !== null && 'failure' in result) {
    throw new KenningError(result.failure, result.message);
  }
  return result;
}

/** Runs of texts small enough that the heap does not grow with their number. There is always at least one. */
export function* batchesOf<Member>(texts: readonly Member[]): Generator<readonly Member[]> {
  let end = 0;
  do {
    const start = end;
    const last = Math.min(texts.length, start + BATCH_TEXTS);
    for (let characters = 0; end < last && characters < BATCH_CHARACTERS; end++)
      characters += typeof texts[end] === 'string' ? (texts[end] as string).length : CHARACTERS_OF_RECORD;
    end = Math.max(end, start + 1);
    yield texts.slice(start, end);
  } while (end < texts.length);
}

export class Boundary {
  readonly #encoder = new TextEncoder();
  #options = '';
  #room = 0;
  #address = 0;

  private constructor(readonly core: Instance) {}

  static async create(module: WebAssembly.Module): Promise<Boundary> {
    try {
      const instance = await new Promise<Instance>((resolve, reject) => {
        const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
        createInstance({
          decode: (bytes) => decoder.decode(bytes),
          instantiateWasm: (imports, done) =>
            void WebAssembly.instantiate(module, imports).then(done).catch(reject),
        }).then(resolve, reject);
      });
      return new Boundary(instance);
    } catch (cause) {
      const code = cause instanceof RangeError ? 'out-of-memory' : 'unsupported-runtime';
      throw new KenningError(code, `could not start WebAssembly: ${messageOf(cause)}`, { cause });
    }
  }

  setOptions(options: ScoreOptions | undefined, keys: readonly string[]): void {
    if (options === undefined && this.#options === '') return;
    checkKeys(options, keys);
    const inference = options?.inference;
    checkKeys(inference, ['neighbors', 'retrieval', 'alpha'], 'inference');
    const values = [
      stringOption(options?.method, 'method'),
      stringOption(options?.type, 'type'),
      countOption(inference?.neighbors, 'inference.neighbors', -1),
      numberOption(inference?.alpha, 'inference.alpha', -1, 0),
      stringOption(inference?.retrieval, 'inference.retrieval'),
      stringOption(options?.merge, 'merge'),
    ] as const;
    const key = options === undefined ? '' : values.join('\n');
    if (key.length > 1000)
      throw new KenningError('invalid-argument', 'an option is far too long to be a known name');
    if (key !== this.#options) unwrap(this.core.setOptions(...values));
    this.#options = key;
  }

  /** Sets the next call's texts, in the layout that `textsIn` in conversion.h reads. */
  withTexts(texts: readonly string[]): Instance {
    const longest = this.core.maxTextBytes + 1;
    let characters = texts.length;
    for (const text of texts) {
      if (typeof text !== 'string') throw invalid('a text', 'a string', text);
      // The heap never shrinks, so the core is given only enough of an overlong text to refuse it.
      if (text.length > longest) return this.withTexts([text.slice(0, longest)]);
      characters += text.length;
    }
    if (characters - texts.length > MAX_CALL_CHARACTERS) {
      throw new KenningError('limit-exceeded', `one call takes at most ${MAX_CALL_CHARACTERS} characters`);
    }
    const header = 4 * (texts.length + 1);
    const size = header + 3 * characters;
    // Asking for room costs as much as a short text does, so small inputs share one block.
    if (size > this.#room || this.#room > BATCH_CHARACTERS) this.#reserve(Math.max(size, 4096));
    const { HEAPU8, HEAPU32 } = this.core;
    let at = this.#address / 4;
    HEAPU32[at] = texts.length;
    for (const text of texts) HEAPU32[++at] = text.length;
    this.#encoder.encodeInto(texts.join('\n'), HEAPU8.subarray(this.#address + header, this.#address + size));
    return this.core;
  }

  /** As `withTexts`, where the first may be a vector. */
  withQuery(query: string | Vector, others: readonly string[] = []): Instance {
    if (typeof query === 'string') return this.withTexts([query, ...others]);
    const isList = Array.isArray(query) || (ArrayBuffer.isView(query) && 'length' in query);
    if (
      !isList ||
      query.length === 0 ||
      query.length > LONGEST_VECTOR ||
      !Array.prototype.every.call(query, (value) => typeof value === 'number')
    )
      throw invalid('a query', 'a string or a vector', query);
    this.withTexts(['', ...others]);
    const address = unwrap(this.core.reserveVector(query.length));
    this.core.HEAPF32.set(query, address / 4);
    return this.core;
  }

  /** For a call that takes the bytes over. Returns their number. */
  setBytes(parts: readonly Uint8Array[]): number {
    const size = sizeOf(parts);
    if (size > MAX_CALL_BYTES) throw new KenningError('limit-exceeded', 'the file is larger than 2 GB');
    this.#reserve(size);
    let at = this.#address;
    for (const part of parts) {
      this.core.HEAPU8.set(part, at);
      at += part.length;
    }
    this.#room = 0;
    return size;
  }

  /** For a call that answers with bytes, which it leaves in the input's place. */
  takeBytes(call: () => Result<[number, number]>): Uint8Array<ArrayBuffer> {
    this.#room = 0;
    const [address, length] = unwrap(call());
    try {
      return allocate(() => this.core.HEAPU8.slice(address, address + length));
    } finally {
      this.#reserve(0);
    }
  }

  #reserve(size: number): void {
    this.#room = 0;
    this.#address = unwrap(this.core.reserve(size));
    this.#room = size;
  }
}
