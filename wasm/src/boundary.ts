// Moves texts, bytes and options into one WebAssembly instance.
import { checkKeys, countOption, invalid, numberOption, sizeOf, stringOption } from './arguments.js';
import { allocate, KenningError, messageOf } from './errors.js';
import createInstance, { type Instance, type Result, type Session } from './kenning.js';
import type { ScoreOptions } from './types.js';

const MAX_CALL_CHARACTERS = 200_000_000;
const MAX_CALL_BYTES = 2_000_000_000;
const BATCH_TEXTS = 256;
const BATCH_CHARACTERS = 65_536;

export const EMBED_KEYS = ['method', 'type'];
export const SCORE_KEYS = [...EMBED_KEYS, 'inference', 'merge'];
export const LIST_KEYS = [...SCORE_KEYS, 'limit'];

const encoder = new TextEncoder();

export function unwrap<Value>(result: Result<Value>): Value {
  if (typeof result === 'object' && result !== null && 'failure' in result) {
    throw new KenningError(result.failure, result.message);
  }
  return result;
}

/** Runs of texts small enough that the heap does not grow with their number. There is always at least one. */
export function* batchesOf(texts: readonly string[]): Generator<readonly string[]> {
  let end = 0;
  do {
    const start = end;
    const last = Math.min(texts.length, start + BATCH_TEXTS);
    for (let characters = 0; end < last && characters < BATCH_CHARACTERS; end++)
      characters += texts[end]?.length ?? 0;
    end = Math.max(end, start + 1);
    yield texts.slice(start, end);
  } while (end < texts.length);
}

export class Boundary {
  readonly session: Session;
  #options = '';
  #room = 0;
  #address = 0;

  private constructor(readonly instance: Instance) {
    this.session = new instance.Session();
  }

  static async create(module: WebAssembly.Module): Promise<Boundary> {
    try {
      const instance = await new Promise<Instance>((resolve, reject) => {
        createInstance({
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
    if (key !== this.#options) this.session.setOptions(...values);
    this.#options = key;
  }

  /** In the layout that `onTexts` in bindings.cpp reads. */
  setTexts(texts: readonly string[]): void {
    const longest = this.instance.maxTextBytes + 1;
    let characters = texts.length;
    for (const text of texts) {
      if (typeof text !== 'string') throw invalid('a text', 'a string', text);
      // The heap never shrinks, so the core is given only enough of an overlong text to refuse it.
      if (text.length > longest)
        return this.setTexts([text.slice(0, longest), ...texts.slice(1).map(() => '')]);
      characters += text.length;
    }
    if (characters - texts.length > MAX_CALL_CHARACTERS) {
      throw new KenningError('limit-exceeded', `one call takes at most ${MAX_CALL_CHARACTERS} characters`);
    }
    const header = 4 * (texts.length + 1);
    const size = header + 3 * characters;
    // Asking for room costs as much as a short text does, so small inputs share one block.
    if (size > this.#room || this.#room > BATCH_CHARACTERS) this.#reserve(Math.max(size, 4096));
    const { HEAPU8, HEAPU32 } = this.instance;
    let at = this.#address / 4;
    HEAPU32[at] = texts.length;
    for (const text of texts) HEAPU32[++at] = text.length;
    encoder.encodeInto(texts.join('\n'), HEAPU8.subarray(this.#address + header, this.#address + size));
  }

  /** For a call that takes the bytes over. Returns their number. */
  setBytes(parts: readonly Uint8Array[]): number {
    const size = sizeOf(parts);
    if (size > MAX_CALL_BYTES) throw new KenningError('limit-exceeded', 'the file is larger than 2 GB');
    this.#reserve(size);
    let at = this.#address;
    for (const part of parts) {
      this.instance.HEAPU8.set(part, at);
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
      return allocate(() => this.instance.HEAPU8.slice(address, address + length));
    } finally {
      this.#reserve(0);
    }
  }

  #reserve(size: number): void {
    this.#room = 0;
    this.#address = unwrap(this.session.reserve(size));
    this.#room = size;
  }
}
