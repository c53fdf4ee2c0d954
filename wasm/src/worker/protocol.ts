import type { ErrorCode } from '../errors.js';

/** The model's number as a target. Indexes have the numbers of the requests that made them. */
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
  /** Of the index that the call made or used. */
  size?: number;
}

/** Vectors cross as one buffer, since cloning many views is slow. */
export interface PackedVectors {
  buffer: ArrayBuffer;
  count: number;
}
