import { listOf } from './arguments.js';
import { batchesOf, type Boundary, unwrap } from './boundary.js';
import { Handle } from './handle.js';
import type { Classification } from './types.js';

/** Gives texts the labels of your examples. Make one with `model.createClassifier`. */
export class Classifier extends Handle {
  /** In order of their first examples. */
  readonly labels: readonly string[];

  /** @internal */
  constructor(modelBoundary: () => Boundary, number: number) {
    super(modelBoundary, 'Classifier', number);
    this.labels = Object.freeze(unwrap(this.live().core.labels(number)));
  }

  /** The text's label, which is null for none of them. */
  classify(text: string): Classification {
    return this.classifyAll([text])[0] as Classification;
  }

  /** As `classify`, but faster for many texts. */
  classifyAll(texts: Iterable<string>): Classification[] {
    return Array.from(batchesOf(listOf(texts, 'texts')), (batch) =>
      unwrap(this.live().withTexts(batch).classifyAll(this.number)),
    ).flat();
  }
}
