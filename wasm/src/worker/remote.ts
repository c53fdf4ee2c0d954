// The caller's side of what lives in a worker. The worker names the methods, so a new one needs no code here.
import { isIterable } from '../arguments.js';
import type { Classifier } from '../classifier.js';
import { Disposable, disposed } from '../disposable.js';
import type { Model } from '../model.js';
import type { TextIndex } from '../text-index.js';
import type { Bytes, Example, Explanation, IndexOptions, Item, ListOptions, Widened } from '../types.js';
import { splitVectors } from '../vectors.js';
import { Channel, type OpenPort } from './channel.js';
import { MODEL, type PackedVectors, type Reply } from './protocol.js';

/** The same members, with each method returning a promise. `Own` gives those whose types differ further. */
type Remote<Local, Own> = {
  readonly [Key in keyof Omit<Local, keyof Own | symbol | 'heapBytes'>]: Local[Key] extends (
    ...args: infer Arguments
  ) => infer Value
    ? (...args: Arguments) => Promise<Value>
    : Local[Key];
} & Own & { [Symbol.dispose](): void };

/** A `Model` in a worker. Calls run in the order that they were made. `dispose` ends the worker at once. */
export type WorkerModel = Remote<
  Model,
  {
    explain(a: string, b: string, options?: ListOptions): Promise<Explanation>;
    explain(text: string, options?: ListOptions): Promise<Explanation>;
    createIndex<Kept extends Item = Item>(
      items?: Iterable<Kept>,
      options?: IndexOptions,
    ): Promise<WorkerIndex<Widened<Kept>>>;
    loadIndex<Kept extends Item = Item>(saved: Bytes): Promise<WorkerIndex<Kept>>;
    createClassifier(examples: Iterable<Example>): Promise<WorkerClassifier>;
    loadClassifier(saved: Bytes): Promise<WorkerClassifier>;
  }
>;

/** A `TextIndex` in a worker. `size` is as the last finished call left it, and `for await` gives the items. */
export type WorkerIndex<Kept extends Item = Item> = Remote<
  TextIndex<Kept>,
  AsyncIterable<Kept> & {
    add(item: Kept): Promise<number>;
    add(items: Iterable<Kept>): Promise<number[]>;
  }
>;

/** A `Classifier` in a worker. */
export type WorkerClassifier = Remote<Classifier, unknown>;

class Stub extends Disposable {
  readonly #channel: Channel;
  readonly #target: number;

  constructor(channel: Channel, target: number, { properties, methods = [] }: Reply) {
    super();
    this.#channel = channel;
    this.#target = target;
    for (const [name, value] of Object.entries(properties ?? {}))
      Reflect.set(this, name, Object.freeze(value));
    for (const name of methods) {
      if (name !== 'dispose') Reflect.set(this, name, (...args: unknown[]) => this.#call(name, args));
    }
    if (methods.includes('page')) Reflect.set(this, Symbol.asyncIterator, () => this.#items());
  }

  async dispose(): Promise<void> {
    if (this.#target === MODEL) this.#channel.close(disposed('model'));
    else await this.#call('dispose', []).catch(() => undefined);
  }

  async #call(method: string, args: unknown[]): Promise<unknown> {
    // A generator cannot be sent.
    const sent = args.map((value) => (isIterable(value) && !Array.isArray(value) ? [...value] : value));
    const reply = await this.#channel.call(this.#target, method, sent);
    if (reply.methods) return new Stub(this.#channel, reply.id, reply);
    Object.assign(this, reply.properties);
    if (method !== 'embedAll') return reply.value;
    const { buffer, count } = reply.value as PackedVectors;
    return splitVectors(buffer, count, buffer.byteLength / Float32Array.BYTES_PER_ELEMENT / count);
  }

  async *#items(): AsyncGenerator<Item> {
    for (let next: number | undefined = 0; next !== undefined;) {
      const page = (await this.#call('page', [next])) as [Item[], number | undefined];
      yield* page[0];
      next = page[1];
    }
  }
}

/** @internal */
export function openInWorker(openPort: OpenPort) {
  return async (module: WebAssembly.Module, file: Promise<Uint8Array[]>): Promise<WorkerModel> => {
    const channel = new Channel(openPort);
    try {
      return new Stub(
        channel,
        MODEL,
        await channel.call(MODEL, 'open', [module, await file]),
      ) as unknown as WorkerModel;
    } catch (error) {
      channel.close(disposed('model'));
      throw error;
    }
  };
}
