// What a model made of words that it does not have.
import type { WorkerModel } from 'kenning/worker';

import { html } from '../dom.js';

export interface Reading {
  notes: HTMLElement[];
  /** False if the model can go only by spelling. */
  hasMeaning: boolean;
}

export async function readingOf(model: WorkerModel, ...texts: string[]): Promise<Reading> {
  // Only a model with the parser can say.
  if (!model.info.methods.includes('tim')) return { notes: [], hasMeaning: true };
  const notes = new Set<string>();
  let hasMeaning = false;
  for (const text of texts) {
    const [{ tokens }, { features }] = await Promise.all([model.analyze(text), model.explain(text)]);
    // The default method reads "resetPassword" as two words, though the parser takes it for one.
    for (const { word } of features) {
      const token = tokens.find((token) => token.text === word);
      const isUnknown = token !== undefined && !token.known && /^\p{L}+$/u.test(word);
      if (token?.correction) notes.add(`“${word}” was read as “${token.correction}”.`);
      else if (isUnknown) notes.add(`“${word}” is not in the model, which can go only by its spelling.`);
      hasMeaning ||= !isUnknown;
    }
  }
  return { notes: [...notes].map((note) => html('p', { class: 'note' }, note)), hasMeaning };
}
