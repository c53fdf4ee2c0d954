import {
  checkKeys,
  choiceOption,
  countOption,
  flagOption,
  invalid,
  isIterable,
  numberOption,
  objectOption,
} from './arguments.js';
import { batchesOf, type Boundary, unwrap } from './boundary.js';
import { Handle } from './handle.js';
import { appendItem, appendValues, checkId, parseItem, withRecord } from './records.js';
import type { Duplicate, DuplicateOptions, Hit, Id, Item, SearchOptions, Vector } from './types.js';

const EVIDENCE = ['both', 'meaning', 'letters'];
const LISTED_AT_ONCE = 256;

/** Your own texts or records, searchable by meaning and by letters. Make one with `model.createIndex`. */
export class TextIndex<Kept extends Item = Item> extends Handle {
  /** @internal */
  constructor(modelBoundary: () => Boundary, number: number) {
    super(modelBoundary, 'Index', number);
  }

  /** How many items it holds now. */
  get size(): number {
    return unwrap(this.live().core.size(this.number));
  }

  /** Adds an item, and returns its index. An id that is in use is refused. */
  add(item: Kept): number;
  /** Adds all of the items or, if one is refused, none. Returns their indexes. */
  add(items: Iterable<Kept>): number[];
  add(items: Kept | Iterable<Kept>): number | number[] {
    const boundary = this.live();
    const isList = isIterable(items);
    const indexes: number[] = [];
    try {
      for (const batch of batchesOf(isList ? [...items] : [items])) {
        const values: string[] = [];
        for (const item of batch) appendItem(item, values);
        indexes.push(...unwrap(boundary.withTexts(values).add(this.number)));
      }
    } catch (error) {
      if (indexes[0] !== undefined) boundary.core.truncate(this.number, indexes[0]);
      throw error;
    }
    return isList ? indexes : (indexes[0] as number);
  }

  /** Adds the record, or puts it in place of the one with its id, whose index it keeps. Returns that index. */
  set(record: Exclude<Kept, string>): number {
    return unwrap(this.live().withTexts(appendItem(record, [])).set(this.number));
  }

  /** A copy of the item with this id, if there is one. A plain text's id is its index. */
  get(id: Id): Kept | undefined {
    const found = unwrap(this.#withId(id).get(this.number));
    return found ? parseItem(found) : undefined;
  }

  /** Removes the item with this id, and says whether there was one. Other items keep their indexes. */
  remove(id: Id): boolean {
    return unwrap(this.#withId(id).remove(this.number));
  }

  /** Copies of the items, in order of their indexes. */
  *[Symbol.iterator](): Iterator<Kept> {
    for (let next: number | undefined = 0; next !== undefined;) {
      const page: [Kept[], number | undefined] = this.page(next);
      yield* page[0];
      next = page[1];
    }
  }

  /** @internal Some items from an index on, and the index to go on from. */
  page(first: number): [items: Kept[], next: number | undefined] {
    const listed = unwrap(this.live().core.list(this.number, first, LISTED_AT_ONCE));
    const last = listed.at(-1);
    return [listed.map(parseItem<Kept>), last && last.index + 1];
  }

  /** The items that fit `query` best, best first. Any of its words may be half-typed or misspelt. */
  search(query: string | Vector, options?: SearchOptions): Hit<Kept>[] {
    checkKeys(options, ['limit', 'minScore', 'by', 'filter']);
    const limit = countOption(options?.limit, 'limit', 10);
    const minScore = numberOption(options?.minScore, 'minScore', -1);
    const by = choiceOption(options?.by, 'by', EVIDENCE);
    const filter = objectOption(options?.filter, 'filter');
    for (const [name, value] of Object.entries(filter)) {
      if (
        [value]
          .flat()
          .some(
            (own) => typeof own === 'function' || Object.prototype.toString.call(own) === '[object Object]',
          )
      )
        throw invalid(`filter.${name}`, 'a value or a list of values', value);
    }
    const core = this.live().withQuery(query, appendValues(filter, []));
    return unwrap(core.search(this.number, limit, minScore, by)).map((hit) =>
      withRecord<Kept, typeof hit>(hit),
    );
  }

  /** Groups, the largest first. Each member is a duplicate of its group's first, which is its earliest. */
  duplicates(options?: DuplicateOptions): Duplicate<Kept>[][] {
    checkKeys(options, ['minScore', 'ignoreDetails']);
    const minScore = numberOption(options?.minScore, 'minScore', 0.85);
    const ignoreDetails = flagOption(options?.ignoreDetails, 'ignoreDetails');
    return unwrap(this.live().core.duplicates(this.number, minScore, ignoreDetails)).map((group) =>
      group.map((member) => withRecord<Kept, typeof member>(member)),
    );
  }

  #withId(id: Id) {
    return this.live().withTexts(appendValues({ id: checkId(id) }, []));
  }
}
