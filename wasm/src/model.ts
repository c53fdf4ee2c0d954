import {
  checkKeys,
  choiceOption,
  countOption,
  flagOption,
  invalid,
  listOf,
  numberOption,
  objectOption,
  savedBytes,
} from './arguments.js';
import { batchesOf, Boundary, EMBED_KEYS, LIST_KEYS, SCORE_KEYS, unwrap } from './boundary.js';
import { Classifier } from './classifier.js';
import { Disposable, disposed } from './disposable.js';
import { allocate } from './errors.js';
import type { Instance } from './kenning.js';
import { TextIndex } from './text-index.js';
import type {
  Analysis,
  Bytes,
  ClusterOptions,
  EmbedOptions,
  Example,
  Explanation,
  IndexOptions,
  Item,
  ListOptions,
  Match,
  MatchOptions,
  ModelInfo,
  Neighbor,
  NeighborOptions,
  ScoreOptions,
  Theme,
  Vector,
  Widened,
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
    return new Model(boundary, unwrap(boundary.core.load(size)));
  }

  /** How alike two texts are in meaning, from -1 to 1. Text with no word in it scores 0. */
  similarity(a: string, b: string, options?: ScoreOptions): number {
    return unwrap(this.#prepare([a, b], options, SCORE_KEYS).similarity());
  }

  /** A vector of length 1, whose dot product with another is their similarity. Zeros if the text has no word. */
  embed(text: string, options?: EmbedOptions): Float32Array<ArrayBuffer> {
    const core = this.#prepare([text], options, EMBED_KEYS);
    const start = unwrap(core.embedAll()) / 4;
    return core.HEAPF32.slice(start, start + this.info.dimensions);
  }

  /** As `embed`, but faster for many texts. The vectors are consecutive views of one new buffer. */
  embedAll(texts: Iterable<string>, options?: EmbedOptions): Float32Array<ArrayBuffer>[] {
    const list = listOf(texts, 'texts');
    const { dimensions } = this.info;
    const all = allocate(() => new Float32Array(list.length * dimensions));
    let done = 0;
    for (const batch of batchesOf(list)) {
      const core = this.#prepare(batch, options, EMBED_KEYS);
      const start = unwrap(core.embedAll()) / 4;
      all.set(core.HEAPF32.subarray(start, start + batch.length * dimensions), done * dimensions);
      done += batch.length;
    }
    return splitVectors(all.buffer, list.length, dimensions);
  }

  /** The candidates, best first. To search the same ones again and again, use `createIndex`. */
  rank(query: string, candidates: Iterable<string>, options?: ListOptions): Match[] {
    const limit = countOption(options?.limit, 'limit', Infinity);
    return unwrap(
      this.#prepare([query, ...listOf(candidates, 'candidates')], options, LIST_KEYS).rank(limit),
    );
  }

  /** The model's own words and phrases that are nearest to a text or a vector, best first. */
  neighbors(query: string | Vector, options?: NeighborOptions): Neighbor[] {
    const limit = countOption(options?.limit, 'limit', 10);
    const kind = choiceOption(options?.kind, 'kind', ['both', 'word', 'phrase']);
    const boundary = this.#live();
    boundary.setOptions(options, [...LIST_KEYS, 'kind']);
    return unwrap(boundary.withQuery(query).neighbors(limit, kind));
  }

  /** How the model reads `text`: its tree, its corrections and its unknown words. */
  analyze(text: string, options?: Pick<EmbedOptions, 'type'>): Analysis {
    return { tokens: unwrap(this.#prepare([text], options, EMBED_KEYS).analyze()) };
  }

  /** Splits the score of `similarity` among pairs of words, or for a sparse method among shared features. */
  explain(a: string, b: string, options?: ListOptions): Explanation;
  /** One text's own words or features, whose shares add up to 1. */
  explain(text: string, options?: ListOptions): Explanation;
  explain(a: string, second?: string | ListOptions, third?: ListOptions): Explanation {
    const [texts, options] =
      typeof second === 'string' ? [[a, second], third] : [[a], second === undefined ? third : second];
    const limit = countOption(options?.limit, 'limit', Infinity);
    return unwrap(this.#prepare(texts, options, LIST_KEYS).explain(limit));
  }

  /** An index of your own texts or records. Its `method` and `type` serve every text and query. */
  createIndex<Kept extends Item = Item>(
    items: Iterable<Kept> = [],
    options?: IndexOptions,
  ): TextIndex<Widened<Kept>> {
    const list = listOf(items, 'items');
    unwrap(this.#prepare([], options, [...EMBED_KEYS, 'fields', 'synonyms']).startIndex());
    const boundary = this.#live();
    for (const [name, weight] of Object.entries(objectOption(options?.fields, 'fields')))
      unwrap(boundary.withTexts([name]).addField(numberOption(weight, `fields.${name}`, NaN)));
    for (const group of listOf(options?.synonyms ?? [], 'synonyms'))
      unwrap(boundary.withTexts(listOf(group, 'a group of synonyms')).addSynonyms());
    const index = new TextIndex<Widened<Kept>>(() => this.#live(), unwrap(boundary.core.createIndex()));
    try {
      index.add(list as Widened<Kept>[]);
    } catch (error) {
      index.dispose();
      throw error;
    }
    return index;
  }

  /** Opens what `index.save()` gave. If a different model made it, its texts are embedded afresh. */
  loadIndex<Kept extends Item = Item>(saved: Bytes): TextIndex<Kept> {
    const boundary = this.#live();
    const size = boundary.setBytes(savedBytes(saved, 'a saved index'));
    return new TextIndex(() => this.#live(), unwrap(boundary.core.loadIndex(size)));
  }

  /** For each of `left`, its partner in `right`, or null if it has none. */
  match(left: Iterable<string>, right: Iterable<string>, options?: MatchOptions): (Match | null)[] {
    checkKeys(options, ['minScore', 'unique']);
    const minScore = numberOption(options?.minScore, 'minScore', NaN);
    const unique = flagOption(options?.unique, 'unique');
    const first = listOf(left, 'left');
    return unwrap(
      this.#live()
        .withTexts([...first, ...listOf(right, 'right')])
        .match(first.length, minScore, unique),
    );
  }

  /** The texts in named themes, the largest first. The same texts always give the same themes. */
  cluster(texts: Iterable<string>, options?: ClusterOptions): Theme[] {
    checkKeys(options, ['count']);
    const count = options?.count === undefined ? NaN : countOption(options.count, 'count', 0);
    return unwrap(this.#live().withTexts(listOf(texts, 'texts')).cluster(count));
  }

  /** The text's main phrases, best first, and none a near repeat of another. It needs the parser. */
  keyPhrases(text: string, options?: Pick<ListOptions, 'limit'>): Neighbor[] {
    checkKeys(options, ['limit']);
    const limit = countOption(options?.limit, 'limit', 5);
    return unwrap(this.#live().withTexts([text]).keyPhrases(limit));
  }

  /** Learns labels from examples. One of each is enough, and those labelled null teach "none of these". */
  createClassifier(examples: Iterable<Example>): Classifier {
    const texts = listOf(examples, 'examples').flatMap((example) => {
      const { text, label } = objectOption(example ?? null, 'an example') as Example;
      if (label !== null && typeof label !== 'string') throw invalid('a label', 'a string or null', label);
      return [text, label === null ? '' : `=${label}`];
    });
    return new Classifier(() => this.#live(), unwrap(this.#live().withTexts(texts).createClassifier()));
  }

  /** Opens what `classifier.save()` gave, whichever model made it. */
  loadClassifier(saved: Bytes): Classifier {
    const boundary = this.#live();
    const size = boundary.setBytes(savedBytes(saved, 'a saved classifier'));
    return new Classifier(() => this.#live(), unwrap(boundary.core.loadClassifier(size)));
  }

  /** The size of this model's WebAssembly heap, which holds its indexes too. */
  get heapBytes(): number {
    return this.#live().core.HEAPU8.length;
  }

  /** Frees the model and its indexes. Calling it again does nothing. */
  dispose(): void {
    this.#boundary = undefined;
  }

  #live(): Boundary {
    if (!this.#boundary) throw disposed('model');
    return this.#boundary;
  }

  #prepare(texts: readonly string[], options: ScoreOptions | undefined, keys: readonly string[]): Instance {
    const boundary = this.#live();
    boundary.setOptions(options, keys);
    return boundary.withTexts(texts);
  }
}
