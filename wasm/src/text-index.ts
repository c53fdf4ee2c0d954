import { checkKeys, countOption, invalid, numberOption, textList } from './arguments.js';
import { batchesOf, type Boundary, unwrap } from './boundary.js';
import { Disposable, disposed } from './disposable.js';
import type { DuplicateOptions, Match, SearchOptions } from './types.js';

/** Your own texts, searchable by meaning. Make one with `model.createIndex`. */
export class TextIndex extends Disposable {
  #modelBoundary: (() => Boundary) | undefined;
  readonly #id: number;

  /** @internal */
  constructor(modelBoundary: () => Boundary, id: number) {
    super();
    this.#modelBoundary = modelBoundary;
    this.#id = id;
  }

  /** How many texts it holds now. */
  get size(): number {
    return this.#live().session.size(this.#id);
  }

  /** Adds a text, and returns its index. */
  add(text: string): number;
  /** Adds all of the texts or, if one is refused, none. Returns their indexes. */
  add(texts: Iterable<string>): number[];
  add(texts: string | Iterable<string>): number | number[] {
    const boundary = this.#live();
    const list = typeof texts === 'string' ? [texts] : textList(texts, 'texts');
    let first = -1;
    try {
      for (const batch of batchesOf(list)) {
        boundary.setTexts(batch);
        const start = unwrap(boundary.session.add(this.#id));
        if (first < 0) first = start;
      }
    } catch (error) {
      if (first >= 0) boundary.session.truncate(this.#id, first);
      throw error;
    }
    return typeof texts === 'string' ? first : list.map((_, i) => first + i);
  }

  /** Removes the text with this index, and says whether there was one. Other texts keep their indexes. */
  remove(index: number): boolean {
    if (index === undefined) throw invalid('index', 'a number', index);
    return this.#live().session.remove(this.#id, countOption(index, 'index', 0));
  }

  /** The texts nearest to `query`, best first. */
  search(query: string, options?: SearchOptions): Match[] {
    checkKeys(options, ['limit', 'minScore']);
    const limit = countOption(options?.limit, 'limit', 10);
    const minScore = numberOption(options?.minScore, 'minScore', -1);
    const boundary = this.#live();
    boundary.setTexts([query]);
    return unwrap(boundary.session.search(this.#id, limit, minScore));
  }

  /**
   * Groups in which each text scores at least `minScore` with another, the largest group first. A match's `score`
   * is the one against its group's first text.
   */
  duplicates(options?: DuplicateOptions): Match[][] {
    checkKeys(options, ['minScore']);
    return unwrap(
      this.#live().session.duplicates(this.#id, numberOption(options?.minScore, 'minScore', 0.85)),
    );
  }

  /** Bytes for `model.loadIndex`. They hold the texts themselves, and nothing of removed ones. */
  save(): Uint8Array<ArrayBuffer> {
    const boundary = this.#live();
    return boundary.takeBytes(() => boundary.session.save(this.#id));
  }

  /** Frees the index before its model. Calling it again, or after the model's `dispose`, does nothing. */
  dispose(): void {
    try {
      this.#live().session.disposeIndex(this.#id);
    } catch {
      // It is gone already.
    }
    this.#modelBoundary = undefined;
  }

  #live(): Boundary {
    if (!this.#modelBoundary) throw disposed('index');
    return this.#modelBoundary();
  }
}
