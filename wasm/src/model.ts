import { asBytes, countOption, invalid, textList } from './arguments.js';
import { batchesOf, Boundary, EMBED_KEYS, LIST_KEYS, SCORE_KEYS, unwrap } from './boundary.js';
import { Disposable, disposed } from './disposable.js';
import { allocate } from './errors.js';
import { TextIndex } from './text-index.js';
import type {
  Analysis,
  Bytes,
  EmbedOptions,
  Explanation,
  ListOptions,
  Match,
  ModelInfo,
  Neighbor,
  ScoreOptions,
} from './types.js';
import { splitVectors } from './vectors.js';

/** A loaded model. Calls are synchronous, and their results are the caller's own. */
export class Model extends Disposable {
  readonly info: Readonly<ModelInfo>;
  #boundary: Boundary | undefined;

  private constructor(boundary: Boundary, info: ModelInfo) {
    super();
    this.#boundary = boundary;
    this.info = Object.freeze(info);
  }

  /** @internal */
  static async open(this: void, module: WebAssembly.Module, file: Promise<Uint8Array[]>): Promise<Model> {
    const boundary = await Boundary.create(module);
    const size = boundary.setBytes(await file);
    return new Model(boundary, unwrap(boundary.session.load(size)));
  }

  /** How alike two texts are in meaning, from -1 to 1. Text with no word in it scores 0. */
  similarity(a: string, b: string, options?: ScoreOptions): number {
    return unwrap(this.#prepare([a, b], options, SCORE_KEYS).session.similarity());
  }

  /** A vector of length 1, whose dot product with another is their similarity. Zeros if the text has no word. */
  embed(text: string, options?: EmbedOptions): Float32Array<ArrayBuffer> {
    const { session, instance } = this.#prepare([text], options, EMBED_KEYS);
    const start = unwrap(session.embedAll()) / 4;
    return instance.HEAPF32.slice(start, start + this.info.dimensions);
  }

  /** As `embed`, but faster for many texts. The vectors are consecutive views of one new buffer. */
  embedAll(texts: Iterable<string>, options?: EmbedOptions): Float32Array<ArrayBuffer>[] {
    const list = textList(texts, 'texts');
    const { dimensions } = this.info;
    const all = allocate(() => new Float32Array(list.length * dimensions));
    let done = 0;
    for (const batch of batchesOf(list)) {
      const { session, instance } = this.#prepare(batch, options, EMBED_KEYS);
      const start = unwrap(session.embedAll()) / 4;
      all.set(instance.HEAPF32.subarray(start, start + batch.length * dimensions), done * dimensions);
      done += batch.length;
    }
    return splitVectors(all.buffer, list.length, dimensions);
  }

  /** The candidates, best first. To search the same ones again and again, use `createIndex`. */
  rank(query: string, candidates: Iterable<string>, options?: ListOptions): Match[] {
    const limit = countOption(options?.limit, 'limit', Infinity);
    return unwrap(
      this.#prepare([query, ...textList(candidates, 'candidates')], options, LIST_KEYS).session.rank(limit),
    );
  }

  /** The model's own words and phrases that are nearest to `text`, best first. */
  neighbors(text: string, options?: ListOptions): Neighbor[] {
    const limit = countOption(options?.limit, 'limit', 10);
    return unwrap(this.#prepare([text], options, LIST_KEYS).session.neighbors(limit));
  }

  /** How the model reads `text`: its tree, its corrections and its unknown words. */
  analyze(text: string, options?: Pick<EmbedOptions, 'type'>): Analysis {
    return { tokens: unwrap(this.#prepare([text], options, EMBED_KEYS).session.analyze()) };
  }

  /** Splits the score of `similarity` among pairs of words, or for a sparse method among shared features. */
  explain(a: string, b: string, options?: ListOptions): Explanation;
  /** One text's own words or features, whose shares add up to 1. */
  explain(text: string, options?: ListOptions): Explanation;
  explain(a: string, second?: string | ListOptions, third?: ListOptions): Explanation {
    const [texts, options] =
      typeof second === 'string' ? [[a, second], third] : [[a], second === undefined ? third : second];
    const limit = countOption(options?.limit, 'limit', Infinity);
    return unwrap(this.#prepare(texts, options, LIST_KEYS).session.explain(limit));
  }

  /** An index of your own texts. Its options serve every text and query. */
  createIndex(texts: Iterable<string> = [], options?: EmbedOptions): TextIndex {
    const list = textList(texts, 'texts');
    const index = new TextIndex(
      () => this.#live(),
      unwrap(this.#prepare([], options, EMBED_KEYS).session.createIndex()),
    );
    try {
      index.add(list);
    } catch (error) {
      index.dispose();
      throw error;
    }
    return index;
  }

  /** Opens what `index.save()` gave. If a different model made it, its texts are embedded afresh. */
  loadIndex(saved: Bytes): TextIndex {
    const bytes = asBytes(saved);
    if (!bytes) throw invalid('a saved index', 'bytes', saved);
    const boundary = this.#live();
    return new TextIndex(() => this.#live(), unwrap(boundary.session.loadIndex(boundary.setBytes([bytes]))));
  }

  /** The size of this model's WebAssembly heap, which holds its indexes too. */
  get heapBytes(): number {
    return this.#live().instance.HEAPU8.length;
  }

  /** Frees the model and its indexes. Calling it again does nothing. */
  dispose(): void {
    this.#boundary = undefined;
  }

  #live(): Boundary {
    if (!this.#boundary) throw disposed('model');
    return this.#boundary;
  }

  #prepare(texts: readonly string[], options: ScoreOptions | undefined, keys: readonly string[]): Boundary {
    const boundary = this.#live();
    boundary.setOptions(options, keys);
    boundary.setTexts(texts);
    return boundary;
  }
}
