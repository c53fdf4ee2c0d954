// What bindings.cpp registers. Texts are passed in the heap, and not as arguments.
import type { ErrorCode } from './errors.js';
import type { Classification, Explanation, Match, ModelInfo, Neighbor, Theme, Token } from './types.js';

export type Result<Value> = Value | { failure: ErrorCode; message: string };

/** `record` is JSON. */
export interface Stored {
  index: number;
  record: string;
}

type Span = [address: number, length: number];

interface Calls {
  reserve(bytes: number): number;
  reserveVector(size: number): number;
  load(bytes: number): ModelInfo;
  setOptions(
    method: string,
    type: string,
    neighbors: number,
    alpha: number,
    retrieval: string,
    merge: string,
  ): undefined;

  similarity(): number;
  embedAll(): number;
  rank(limit: number): Match[];
  neighbors(limit: number, kind: number): Neighbor[];
  analyze(): Token[];
  explain(limit: number): Explanation;

  startIndex(): undefined;
  addField(weight: number): undefined;
  addSynonyms(): undefined;
  createIndex(): number;
  loadIndex(bytes: number): number;
  saveIndex(index: number): Span;
  disposeIndex(index: number): undefined;
  size(index: number): number;
  add(index: number): number[];
  set(index: number): number;
  get(index: number): Stored | null;
  remove(index: number): boolean;
  truncate(index: number, first: number): undefined;
  list(index: number, first: number, limit: number): Stored[];
  search(
    index: number,
    limit: number,
    minScore: number,
    by: number,
  ): (Match & Stored & { field: string; ranges: [number, number][] })[];
  duplicates(index: number, minScore: number, ignoreDetails: number): (Match & Stored)[][];

  match(left: number, minScore: number, unique: number): (Match | null)[];
  cluster(count: number): Theme[];
  keyPhrases(limit: number): Neighbor[];
  createClassifier(): number;
  loadClassifier(bytes: number): number;
  saveClassifier(classifier: number): Span;
  disposeClassifier(classifier: number): undefined;
  labels(classifier: number): string[];
  classifyAll(classifier: number): Classification[];
}

export type Instance = {
  [Name in keyof Calls]: (...args: Parameters<Calls[Name]>) => Result<ReturnType<Calls[Name]>>;
} & {
  maxTextBytes: number;
  HEAPU8: Uint8Array<ArrayBuffer>;
  HEAPU32: Uint32Array;
  HEAPF32: Float32Array<ArrayBuffer>;
};

export default function createInstance(hooks: {
  decode(bytes: Uint8Array): string;
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
}): Promise<Instance>;
