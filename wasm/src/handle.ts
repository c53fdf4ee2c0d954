import type { Boundary } from './boundary.js';
import { Disposable, disposed } from './disposable.js';

/** Something that lives in a model's memory, and ends with the model. */
export abstract class Handle extends Disposable {
  #modelBoundary: (() => Boundary) | undefined;
  readonly #kind: 'Index' | 'Classifier';

  /** @internal */
  protected readonly number: number;

  /** @internal */
  constructor(modelBoundary: () => Boundary, kind: 'Index' | 'Classifier', number: number) {
    super();
    this.#modelBoundary = modelBoundary;
    this.#kind = kind;
    this.number = number;
  }

  /** Bytes that any model can load. They hold the texts themselves, and nothing of removed ones. */
  save(): Uint8Array<ArrayBuffer> {
    const boundary = this.live();
    return boundary.takeBytes(() => boundary.core[`save${this.#kind}`](this.number));
  }

  /** Frees it before its model. Calling it again, or after the model's `dispose`, does nothing. */
  dispose(): void {
    try {
      this.live().core[`dispose${this.#kind}`](this.number);
    } catch {
      // It is gone already.
    }
    this.#modelBoundary = undefined;
  }

  /** @internal */
  protected live(): Boundary {
    if (!this.#modelBoundary) throw disposed(this.#kind.toLowerCase());
    return this.#modelBoundary();
  }
}
