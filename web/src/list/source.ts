// Where a list comes from: typed, pasted, dropped or the sample. Whatever is replaced can be brought back.
import { button, counted, html, present } from '../dom.js';
import { showNotice } from '../failure.js';
import { checkbox, choice, filePicker, labelled, PRIVATE_TEXT } from '../parts/fields.js';
import { update } from '../state.js';
import { type Table, tableOf, textIn } from './table.js';

const TYPED = 'your text';
const MOST_EDITABLE = 30_000; // A text box with more characters makes typing lag.
const PREVIEWED_ROWS = 3;
const SAMPLED_ROWS = 200;

/** A table, and the column to work on. It never changes, so results may be kept by it. */
export interface List {
  table: Table;
  column: number;
  texts: string[];
  /** A row's id, or its number. */
  idOf(this: void, row: number): string;
}

interface Version {
  text: string;
  list: List;
}

function wordiestColumn({ headings, rows }: Table): number {
  const words = headings.map((_, column) => {
    const cells = new Set(rows.slice(0, SAMPLED_ROWS).map((row) => row[column]));
    return [...cells].join(' ').match(/(?:^|\s)\p{L}{2,}(?![\p{L}\d.]*@)/gu)?.length ?? 0;
  });
  return words.indexOf(Math.max(...words));
}

function listOf(table: Table, column = wordiestColumn(table)): List {
  const id = table.headings.findIndex((heading, i) => i !== column && /(^|[\s_])(id|sku)$/i.test(heading));
  return {
    table,
    column,
    texts: table.rows.map((row) => row[column] ?? ''),
    idOf: (row) => table.rows[row]?.[id] || String(row + 1),
  };
}

const versionOf = (name: string, text: string): Version => ({ text, list: listOf(tableOf(name, text)) });

function preview({ table, column }: List): HTMLElement {
  const rowOf = (cells: string[], tag: 'th' | 'td') =>
    html(
      'tr',
      {},
      ...cells.map((cell, i) => html(tag, { class: i === column && 'chosen' }, cell.slice(0, 100))),
    );
  const rows = table.rows.slice(0, PREVIEWED_ROWS).map((row) => rowOf(row, 'td'));
  return html(
    'div',
    { class: 'scroller', tabindex: 0 },
    html('table', { class: 'preview' }, rowOf(table.headings, 'th'), ...rows),
  );
}

export class Source {
  readonly element: HTMLElement;
  readonly #sample: Version;
  readonly #earlier: Version[] = [];
  readonly #details = html('div', { class: 'details' });
  readonly #undo = button('', () => this.#show(this.#earlier.pop() ?? this.#current));
  readonly #box = html('textarea', {
    rows: 4,
    placeholder: 'One item on each line, or cells from a spreadsheet',
    ...PRIVATE_TEXT,
    oninput: () => this.#type(this.#box.value),
    onpaste: (event: ClipboardEvent) => this.#paste(event),
  });
  #current: Version;

  constructor(label: string, sample: string) {
    this.#current = this.#sample = versionOf('the sample', sample);
    const read = (file: File) => void this.readFile(file).catch(showNotice);
    const drop = (event: DragEvent) => {
      const file = event.dataTransfer?.files[0];
      if (!file || file.name.endsWith('.kenning')) return;
      event.preventDefault();
      read(file);
    };
    const actions = html(
      'div',
      { class: 'actions' },
      filePicker('Choose a file', '.csv,.tsv,.txt', read),
      button('Sample', () => this.#replace(this.#sample)),
      button('Clear', () => this.#replace(versionOf(TYPED, ''))),
      this.#undo,
    );
    this.element = html(
      'section',
      { class: 'card columns source', 'aria-label': label, ondrop: drop },
      html('div', {}, labelled(label, this.#box), actions),
      this.#details,
    );
    this.#draw();
  }

  get list(): List {
    return this.#current.list;
  }

  /** A file that cannot be used changes nothing. */
  async readFile(file: File): Promise<void> {
    const version = versionOf(file.name, await textIn(file));
    if (version.list.texts.length === 0) throw new Error(`${file.name} has no rows`);
    this.#replace(version);
  }

  #type(text: string, name = TYPED): void {
    try {
      const version = versionOf(name, text);
      if (name === TYPED && this.list.table.name === TYPED && text) this.#show(version);
      else this.#replace(version);
    } catch (error) {
      showNotice(error);
    }
  }

  #paste(event: ClipboardEvent): void {
    const { value, selectionStart, selectionEnd } = this.#box;
    const whole =
      value.slice(0, selectionStart) +
      (event.clipboardData?.getData('text/plain') ?? '') +
      value.slice(selectionEnd);
    if (whole.length <= MOST_EDITABLE) return;
    event.preventDefault();
    this.#type(whole, 'what you pasted');
  }

  #replace(version: Version): void {
    if (this.list.texts.length > 0 && this.#current.text !== this.#sample.text)
      this.#earlier.push(this.#current);
    this.#show(version);
  }

  #show(version: Version): void {
    this.#current = version;
    const typed = this.list.table.name === TYPED ? version.text : '';
    if (this.#box.value !== typed) this.#box.value = typed;
    this.#draw();
    update();
  }

  #draw(): void {
    const { text, list } = this.#current;
    const { table, column } = list;
    const last = this.#earlier.at(-1);
    this.#undo.hidden = !last;
    this.#undo.textContent = `Bring back ${last?.list.table.name}`;
    const chooseColumn = (chosen: number) => this.#show({ text, list: listOf(table, chosen) });
    const chooseHeadings = (on: boolean) =>
      this.#show({ text, list: listOf(tableOf(table.name, text, on), column) });
    const controls = html(
      'div',
      { class: 'actions' },
      table.headings.length > 1 && labelled('Column to use', choice(table.headings, column, chooseColumn)),
      checkbox('The first row is headings', table.hasHeadings, chooseHeadings),
    );
    const count = html(
      'p',
      { class: 'count', role: 'status' },
      `${counted(table.rows.length, 'row')} from ${table.name}`,
    );
    this.#details.replaceChildren(
      ...present([count, table.rows.length > 0 && preview(list), text.trim() !== '' && controls]),
    );
  }
}
