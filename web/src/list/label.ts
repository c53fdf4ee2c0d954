import type { Classification, Example } from 'kenning/worker';

import { card, counted, formatCount, hint, html } from '../dom.js';
import { codeCard, timed } from '../parts/code.js';
import { choice, labelled, PRIVATE_TEXT } from '../parts/fields.js';
import { paged, row, textOf } from '../parts/lists.js';
import { update } from '../state.js';
import { type Job, modelFor, summary } from './job.js';
import type { List } from './source.js';
import type { Table } from './table.js';

const SHOWN = 12;

/** What the visitor has typed, by row. It comes back with its table. */
const typedLabels = new WeakMap<Table, Map<number, string>>();

/** The rows with a box for each one's label. They outlast a run, so that typing is never interrupted. */
class Sheet {
  readonly element: HTMLElement;
  readonly #typed: Map<number, string>;
  readonly #redraws: (() => void)[] = [];
  readonly #known = html('datalist', { id: 'labels' });
  #column: number;
  #guesses: Classification[] = [];

  constructor(readonly list: List) {
    const { table } = list;
    this.#typed = typedLabels.get(table) ?? new Map<number, string>();
    typedLabels.set(table, this.#typed);
    this.#column = table.headings.findIndex((heading) => /label|category|team|tag/i.test(heading));
    const choose = (position: number) => {
      this.#column = position - 1;
      update();
    };
    this.element = card(
      'Type a label beside a few rows',
      html(
        'div',
        { class: 'actions' },
        labelled(
          'Start from the labels in',
          choice(['No column', ...table.headings], this.#column + 1, choose),
        ),
      ),
      paged(list.texts, SHOWN, (text, position) => this.#drawRow(text, position)),
      this.#known,
    );
  }

  labelOf(position: number): string {
    return this.#typed.get(position) ?? this.list.table.rows[position]?.[this.#column] ?? '';
  }

  /** "Billing" and "billing" are one label. */
  examples(): Example[] {
    const spellings = new Map<string, string>();
    const examples = this.list.texts.flatMap((text, position) => {
      const label = this.labelOf(position).trim();
      if (!label || !text.trim()) return [];
      spellings.set(label.toLowerCase(), spellings.get(label.toLowerCase()) ?? label);
      return [{ text, label: spellings.get(label.toLowerCase()) ?? label }];
    });
    this.#known.replaceChildren(
      ...[...spellings.values()].slice(0, 100).map((value) => html('option', { value })),
    );
    return examples;
  }

  show(guesses: Classification[]): void {
    this.#guesses = guesses;
    for (const redraw of this.#redraws) redraw();
  }

  #drawRow(text: string, position: number): HTMLElement {
    const type = () => {
      this.#typed.set(position, box.value);
      update();
    };
    const box = html('input', {
      type: 'text',
      list: 'labels',
      'aria-label': `Label of row ${this.list.idOf(position)}`,
      ...PRIVATE_TEXT,
      oninput: type,
    });
    const sureness = html('span', { class: 'figure' });
    const redraw = () => {
      const guess = this.labelOf(position).trim() ? undefined : this.#guesses[position];
      if (box.value !== this.labelOf(position)) box.value = this.labelOf(position);
      box.placeholder = guess ? (guess.label ?? 'None of these') : '';
      sureness.textContent = guess ? `${Math.round(100 * guess.confidence)}%` : '';
    };
    redraw();
    this.#redraws.push(redraw);
    return row(
      this.list.idOf(position),
      html('span', { class: 'pair' }, textOf(text), html('span', { class: 'guess' }, box, sureness)),
    );
  }
}

export function labelJob(): Job {
  let sheet: Sheet | undefined;
  const holder = html('div');
  return {
    controls: [holder],
    async run(list, signal) {
      const own = sheet?.list === list ? sheet : (sheet = new Sheet(list));
      if (own.element.parentNode !== holder) holder.replaceChildren(own.element);
      own.show([]);
      const examples = own.examples();
      if (examples.length === 0) return [hint('One row for each label is enough to start.')];
      const loaded = await modelFor(list.texts, signal);
      const [guesses, time] = await timed(async () => {
        const classifier = await loaded.createClassifier(examples);
        return classifier.classifyAll(list.texts).finally(() => void classifier.dispose());
      });
      signal.throwIfAborted();
      own.show(guesses);
      const given = list.texts.map((_, row) => own.labelOf(row).trim());
      const guessed = guesses.filter(({ label }, row) => label !== null && !given[row]).length;
      return [
        summary(
          `${counted(examples.length, 'row')} labelled by you, and ${formatCount(guessed)} by Kenning`,
          list,
          'labels',
          {
            label: (row) => given[row] || (guesses[row]?.label ?? ''),
            confidence: (row) => (given[row] ? '' : guesses[row]?.confidence.toFixed(3)),
          },
        ),
        hint(
          'A grey label is Kenning’s, with the chance that it is right. Type over a wrong one, and the rest improve.',
        ),
        codeCard(loaded, time, 'model.createClassifier(examples).classifyAll(texts);'),
      ];
    },
  };
}
