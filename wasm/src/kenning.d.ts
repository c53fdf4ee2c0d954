// What bindings.cpp registers.
import type { ErrorCode } from './errors.js';
import type { Explanation, Match, ModelInfo, Neighbor, Token } from './types.js';

export type Result<Value> = Value | { failure: ErrorCode; message: string };

export interface Session {
  reserve(bytes: number): Result<number>;
  load(bytes: number): Result<ModelInfo>;
  setOptions(
    method: string,
    type: string,
    neighbors: number,
    alpha: number,
    retrieval: string,
    merge: string,
  ): void;
  similarity(): Result<number>;
  embedAll(): Result<number>;
  rank(limit: number): Result<Match[]>;
  neighbors(limit: number): Result<Neighbor[]>;
  analyze(): Result<Token[]>;
  explain(limit: number): Result<Explanation>;
  createIndex(): Result<number>;
  loadIndex(bytes: number): Result<number>;
  add(index: number): Result<number>;
  search(index: number, limit: number, minScore: number): Result<Match[]>;
  duplicates(index: number, minScore: number): Result<Match[][]>;
  save(index: number): Result<[address: number, length: number]>;
  remove(index: number, text: number): boolean;
  truncate(index: number, text: number): void;
  size(index: number): number;
  disposeIndex(index: number): void;
}

export interface Instance {
  Session: new () => Session;
  maxTextBytes: number;
  HEAPU8: Uint8Array<ArrayBuffer>;
  HEAPU32: Uint32Array;
  HEAPF32: Float32Array<ArrayBuffer>;
}

export default function createInstance(hooks: {
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
}): Promise<Instance>;
