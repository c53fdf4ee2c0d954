/// <reference lib="esnext.disposable" preserve="true" />
import { KenningError } from './errors.js';

// Where the language lacks `Symbol.dispose`, compilers of `using` look for this registered symbol.
const disposeKey: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose');

/** Works with `using`. */
export abstract class Disposable {
  declare [Symbol.dispose]: () => void;

  constructor() {
    Object.defineProperty(this, disposeKey, { value: () => void this.dispose() });
  }

  abstract dispose(): unknown;
}

/** @internal */
export function disposed(what: string): KenningError {
  return new KenningError('disposed', `this ${what} has been disposed of. Load or create it again`);
}
