import { csvFormatRows } from 'd3-dsv';

import { html } from '../dom.js';

/** A spreadsheet runs a cell that starts like a formula. In some languages a semicolon or tab starts a cell too. */
function defused(text: string): string {
  return text.replace(/(^|[;\t])([\s"]*[=+\-@＝＋－＠])/g, "$1'$2");
}

export function downloadCsv(name: string, rows: (string | number)[][]): void {
  const cells = rows.map((row) =>
    row.map((cell) => (typeof cell === 'string' ? defused(cell) : String(cell))),
  );
  // The byte-order mark tells Excel that the file is UTF-8.
  const href = URL.createObjectURL(new Blob(['\uFEFF', csvFormatRows(cells), '\n'], { type: 'text/csv' }));
  html('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
