import type { ErrorCode } from '../errors.js';

/** The model's number as a target. Indexes and classifiers have the numbers of the requests that made them. */
export const MODEL = 0;

export interface Request {
  id: number;
  target: number;
  method: string;
  args: unknown[];
}

export interface Reply {
  id: number;
  value?: unknown;
  error?: { code: ErrorCode; message: string };
  /** The plain properties, as they now are, of what the call made or else of its target. */
  properties?: object;
  /** If the call made a new target, the names of its methods. */
  methods?: string[];
}

/** Vectors cross as one buffer, since cloning many views is slow. */
export interface PackedVectors {
  buffer: ArrayBuffer;
  count: number;
}
