// A visitor's list or table: from a file's bytes to rows, and back to CSV.
import Papa from 'papaparse';

import { formatCount, html } from '../dom.js';

export const MOST_ROWS = 100_000;
const MOST_BYTES = 50_000_000;
const SEPARATORS = ['\t', ';', ',', '|'];
const SAMPLED_ROWS = 30;

export interface Table {
  name: string;
  headings: string[];
  /** Each as wide as `headings`. */
  rows: string[][];
  /** False if the headings were made up. */
  hasHeadings: boolean;
}

export async function textIn(file: File): Promise<string> {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is larger than 50 MB`);
  if (/\.(xlsx?|ods|numbers)$/i.test(file.name))
    throw new Error(`${file.name} is a workbook. Save the sheet as CSV, and drop that`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  let text = new TextDecoder().decode(bytes);
  if (text.includes('\uFFFD')) {
    const guess = (await import('chardet')).detect(bytes.subarray(0, 100_000)) ?? '';
    // From a few accents in English a detector guesses wrongly.
    const isSure = guess.startsWith('UTF') || 4 * bytes.filter((byte) => byte > 127).length >= bytes.length;
    text = new TextDecoder(isSure && guess ? guess : 'windows-1252').decode(bytes);
  }
  if (text.includes('\0'))
    throw new Error(`${file.name} is not text. Save it as CSV, or with one item on each line`);
  return text;
}

const parse = (text: string, delimiter: string, preview = 0) =>
  Papa.parse<string[]>(text, { delimiter, preview, skipEmptyLines: 'greedy' });

/** The separator that cuts the most of the first rows to one width. Pasted prose has commas too, but with spaces. */
function shapeOf(text: string, isTableFile: boolean): { separator: string; width: number } | undefined {
  const shapes = SEPARATORS.map((separator) => {
    const { data } = parse(text, separator, SAMPLED_ROWS);
    const countOf = (width: number) => data.filter(({ length }) => length === width).length;
    const width = data
      .map(({ length }) => length)
      .reduce((best, width) => (countOf(width) > countOf(best) ? width : best), data.at(-1)?.length ?? 1);
    const isProse =
      separator !== '\t' &&
      (data.length < 2 || countOf(width) < data.length || data[0]?.some((cell) => cell.startsWith(' ')));
    return {
      separator,
      width,
      rows: width > 1 && (isTableFile || !isProse) ? countOf(width) / data.length : 0,
    };
  });
  const best = shapes.reduce((best, shape) => (shape.rows > best.rows ? shape : best));
  if (best.rows >= 0.5) return best;
  // One column, whose cells may still be in quotes.
  return isTableFile ? { separator: '\u001f', width: 1 } : undefined;
}

function cellsOf(name: string, text: string): { rows: string[][]; isTable: boolean } {
  const shape = shapeOf(text, /\.[ct]sv$/i.test(name));
  const lines = () => text.split(/\r\n?|\n/).flatMap((line) => (line.trim() ? [[line.trim()]] : []));
  if (!shape) return { rows: lines(), isTable: false };
  const { data, errors } = parse(text, shape.separator);
  if (errors[0])
    throw new Error(`${name} has a quote that is not closed, in row ${(errors[0].row ?? 0) + 1}`);
  // A title above the headings fills one cell.
  const first = data
    .slice(0, SAMPLED_ROWS)
    .findIndex((row) => row.length >= shape.width && row.filter(Boolean).length > 1);
  return { rows: data.slice(Math.max(0, first)), isTable: true };
}

/** Unless told, a table's first row is taken for its headings, and a list's is not. */
export function tableOf(name: string, text: string, firstIsHeadings?: boolean): Table {
  const { rows, isTable } = cellsOf(name, text);
  const hasHeadings = firstIsHeadings ?? isTable;
  const width = rows.reduce((widest, { length }) => Math.max(widest, length), 1);
  const given = hasHeadings ? rows.shift() : undefined;
  if (rows.length > MOST_ROWS)
    throw new Error(
      `This page takes ${formatCount(MOST_ROWS)} rows, and ${name} has ${formatCount(rows.length)}`,
    );
  const widened = (row: string[]) => Array.from({ length: width }, (_, i) => row[i] ?? '');
  const headings = widened(given ?? []).map(
    (heading, i) => heading || (width === 1 ? 'text' : `Column ${i + 1}`),
  );
  return { name, headings, rows: rows.map(widened), hasHeadings };
}

/** A spreadsheet runs a cell that starts like a formula. In some languages a semicolon or tab starts a cell too. */
function defused(cell: string): string {
  return /^[+-]?[\d.,]+$/.test(cell) ? cell : cell.replace(/(^|[;\t])([\s"]*[=+\-@＝＋－＠])/g, "$1'$2");
}

/** The table's own rows and columns, and after them the added columns, each a function of the row's position. */
export function downloadWith(
  table: Table,
  job: string,
  added: Record<string, (row: number) => string | undefined>,
): void {
  const unused = (name: string): string =>
    table.headings.some((heading) => heading.toLowerCase() === name) ? unused(`new_${name}`) : name;
  const rows = [
    [...table.headings, ...Object.keys(added).map(unused)],
    ...table.rows.map((row, i) => [...row, ...Object.values(added).map((cellOf) => cellOf(i) ?? '')]),
  ];
  // The byte-order mark tells Excel that the file is UTF-8.
  const csv = new Blob(['\uFEFF', Papa.unparse(rows.map((row) => row.map(defused))), '\r\n'], {
    type: 'text/csv',
  });
  const href = URL.createObjectURL(csv);
  html('a', { href, download: `${table.name.replace(/\.\w+$/, '')} ${job}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
