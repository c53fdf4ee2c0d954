/** What went wrong. These names do not change between releases; docs/api.md says when each occurs. */
export type ErrorCode =
  | 'invalid-argument'
  | 'unsupported-method'
  | 'limit-exceeded'
  | 'wrong-format'
  | 'html-page'
  | 'lfs-pointer'
  | 'truncated'
  | 'newer-format'
  | 'corrupt'
  | 'out-of-memory'
  | 'fetch-failed'
  | 'aborted'
  | 'disposed'
  | 'unsupported-runtime'
  | 'worker-failed';

/** Every failure in Kenning. The message says what was found and what to do. */
export class KenningError extends Error {
  override readonly name = 'KenningError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** @internal */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** @internal For a typed array whose size the caller's input decides. */
export function allocate<Made>(make: () => Made): Made {
  try {
    return make();
  } catch (cause) {
    throw new KenningError('out-of-memory', 'there is no room for the result. Use fewer texts at once', {
      cause,
    });
  }
}

/** @internal The same failure, with the file or address that it concerns. */
export function naming(name: string | undefined, error: unknown): unknown {
  return name && error instanceof KenningError
    ? new KenningError(error.code, `${name}: ${error.message}`)
    : error;
}
