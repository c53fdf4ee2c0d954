import { textList } from '../arguments.js';
import { Disposable, disposed } from '../disposable.js';
import type {
  Analysis,
  Bytes,
  DuplicateOptions,
  EmbedOptions,
  Explanation,
  ListOptions,
  Match,
  ModelInfo,
  Neighbor,
  ScoreOptions,
  SearchOptions,
} from '../types.js';
import { splitVectors } from '../vectors.js';
import { Channel, type OpenPort } from './channel.js';
import { MODEL, type PackedVectors, type Reply } from './protocol.js';

/** A `Model` in a worker. Each method returns a promise, and calls run in the order that they were made. */
export class WorkerModel extends Disposable {
  readonly #channel: Channel;

  private constructor(
    channel: Channel,
    readonly info: Readonly<ModelInfo>,
  ) {
    super();
    this.#channel = channel;
  }

  /** @internal */
  static opener(openPort: OpenPort) {
    return async (module: WebAssembly.Module, file: Promise<Uint8Array[]>): Promise<WorkerModel> => {
      const channel = new Channel(openPort);
      try {
        return new WorkerModel(
          channel,
          Object.freeze((await channel.call(MODEL, 'open', [module, await file])).value as ModelInfo),
        );
      } catch (error) {
        channel.close(disposed('model'));
        throw error;
      }
    };
  }

  /** How alike two texts are in meaning, from -1 to 1. */
  similarity(a: string, b: string, options?: ScoreOptions): Promise<number> {
    return this.#call('similarity', a, b, options);
  }

  /** A vector of length 1, or zeros if the text has no word. */
  embed(text: string, options?: EmbedOptions): Promise<Float32Array<ArrayBuffer>> {
    return this.#call('embed', text, options);
  }

  /** As `embed`, for many texts. The vectors are consecutive views of one new buffer. */
  async embedAll(texts: Iterable<string>, options?: EmbedOptions): Promise<Float32Array<ArrayBuffer>[]> {
    const { buffer, count } = await this.#call<PackedVectors>('embedAll', textList(texts, 'texts'), options);
    return splitVectors(buffer, count, this.info.dimensions);
  }

  /** The candidates, best first. */
  async rank(query: string, candidates: Iterable<string>, options?: ListOptions): Promise<Match[]> {
    return this.#call('rank', query, textList(candidates, 'candidates'), options);
  }

  /** The model's own words and phrases that are nearest to `text`. */
  neighbors(text: string, options?: ListOptions): Promise<Neighbor[]> {
    return this.#call('neighbors', text, options);
  }

  /** How the model reads `text`. */
  analyze(text: string, options?: Pick<EmbedOptions, 'type'>): Promise<Analysis> {
    return this.#call('analyze', text, options);
  }

  /** The features that two texts share. */
  explain(a: string, b: string, options?: ListOptions): Promise<Explanation>;
  /** One text's own features. */
  explain(text: string, options?: ListOptions): Promise<Explanation>;
  explain(...args: unknown[]): Promise<Explanation> {
    return this.#call('explain', ...args);
  }

  /** An index of your own texts, which lives in the worker. */
  async createIndex(texts: Iterable<string> = [], options?: EmbedOptions): Promise<WorkerIndex> {
    return new WorkerIndex(
      this.#channel,
      await this.#channel.call(MODEL, 'createIndex', [textList(texts, 'texts'), options]),
    );
  }

  /** Opens what `index.save()` gave. */
  async loadIndex(saved: Bytes): Promise<WorkerIndex> {
    return new WorkerIndex(this.#channel, await this.#channel.call(MODEL, 'loadIndex', [saved]));
  }

  /** Ends the worker at once. Calls that are still waiting reject. */
  dispose(): Promise<void> {
    this.#channel.close(disposed('model'));
    return Promise.resolve();
  }

  async #call<Value>(method: string, ...args: unknown[]): Promise<Value> {
    return (await this.#channel.call(MODEL, method, args)).value as Value;
  }
}

/** A `TextIndex` in a worker. */
export class WorkerIndex extends Disposable {
  readonly #channel: Channel;
  readonly #id: number;
  #size: number;

  /** @internal */
  constructor(channel: Channel, made: Reply) {
    super();
    this.#channel = channel;
    this.#id = made.id;
    this.#size = made.size ?? 0;
  }

  /** How many texts it held after the last call that has finished. */
  get size(): number {
    return this.#size;
  }

  /** Adds a text, and gives its index. */
  add(text: string): Promise<number>;
  /** Adds all of the texts or none, and gives their indexes. */
  add(texts: Iterable<string>): Promise<number[]>;
  async add(texts: string | Iterable<string>): Promise<number | number[]> {
    return this.#call('add', typeof texts === 'string' ? texts : textList(texts, 'texts'));
  }

  /** Removes the text with this index, and says whether there was one. */
  remove(index: number): Promise<boolean> {
    return this.#call('remove', index);
  }

  /** The texts nearest to `query`, best first. */
  search(query: string, options?: SearchOptions): Promise<Match[]> {
    return this.#call('search', query, options);
  }

  /** Groups of near-duplicates, the largest first. */
  duplicates(options?: DuplicateOptions): Promise<Match[][]> {
    return this.#call('duplicates', options);
  }

  /** Bytes for `loadIndex`. */
  save(): Promise<Uint8Array<ArrayBuffer>> {
    return this.#call('save');
  }

  /** Frees the index. Calling it again does nothing. */
  dispose(): Promise<void> {
    return this.#call<void>('dispose').catch(() => undefined);
  }

  async #call<Value>(method: string, ...args: unknown[]): Promise<Value> {
    const reply = await this.#channel.call(this.#id, method, args);
    this.#size = reply.size ?? 0;
    return reply.value as Value;
  }
}
