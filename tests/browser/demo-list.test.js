import assert from 'node:assert/strict';

import Papa from 'papaparse';

import { downloadedRows, drop, follow, onPage, press, settled, shows } from '../support/demo.js';
import { mixedTexts } from '../support/texts.js';

const TICKETS = [
  ['Ticket ID', 'From', 'Body', 'Total'],
  ['T1', 'a@example.com', 'Hello,\n\nThe café’s lamp came "broken", so refund it.\n\nThanks,\nSam', '-5'],
  ['T2', 'b@example.com', '=Where is my naïve parcel?', '7'],
  ['T3', 'c@example.com', '', '1'],
  ['T4', 'd@example.com', 'The café’s lamp came "broken", so refund it.', '2'],
];
const tableWith = (delimiter) => Papa.unparse(TICKETS, { delimiter });
const addedTo = (rows) => rows.map((row) => row.slice(TICKETS[0].length));
const listBox = (page) => page.getByRole('textbox', { name: /Paste a list/ });

onPage('a table comes back whole with the new columns, however it was saved', 'view=list', async (page) => {
  const files = {
    'plain.csv': tableWith(','),
    'titled.csv': `\ufeffExport of May;;;\r\n\r\n${tableWith(';')}\r\n;;;\r\n`,
    'windows.csv': Buffer.from(tableWith(',').replaceAll('’', '\x92'), 'latin1'),
    'unicode.txt': Buffer.from(`\ufeff${tableWith('\t')}`, 'utf16le'),
  };
  for (const [name, content] of Object.entries(files)) {
    await drop(page, name, content);
    await shows(page, '.count', `4 rows from ${name}`);
    const rows = await downloadedRows(page);
    assert.deepEqual(
      rows.map((row) => row.slice(0, 4)),
      TICKETS.map((row) => row.map((cell) => cell.replace(/^=/, "'="))),
      name,
    );
    assert.deepEqual(
      addedTo(rows).map((row) => row.slice(0, 2).join()),
      ['group,duplicate_of', '1,', ',', ',', '1,T1'],
      name,
    );
  }
});

onPage('each job adds its own columns', 'view=list&job=search', async (page) => {
  await drop(page, 'tickets.csv', tableWith(','));
  await shows(page, '.count', '4 rows');
  await page.getByRole('textbox', { name: 'Search your list' }).fill('parc');
  assert.equal(addedTo(await downloadedRows(page))[2][0], '1');
  await follow(page, 'Themes');
  await page.getByRole('spinbutton').fill('2');
  const [, first, second, , fourth] = addedTo(await downloadedRows(page)).flat();
  assert.ok(first === fourth && first !== second);
  await follow(page, 'Match');
  await page
    .getByRole('textbox', { name: /match it to/ })
    .fill('refunds for broken lamps\nwhere is my parcel');
  assert.deepEqual(
    addedTo(await downloadedRows(page)).map(([id]) => id),
    ['match_id', '1', '2', '', '1'],
  );
  await follow(page, 'Label');
  await page.getByLabel('Label of row T1').pressSequentially('Refund');
  await page.getByLabel('Label of row T2').pressSequentially('Track');
  assert.deepEqual(
    addedTo(await downloadedRows(page)).map(([label]) => label),
    ['label', 'Refund', 'Track', '', 'Refund'],
  );
});

onPage('a list is kept, or can be brought back, whatever is put in its place', 'view=list', async (page) => {
  await listBox(page).fill('red, ripe apples\ngreen, hard pears');
  await shows(page, '.preview', 'red, ripe apples');
  for (const [name, content, advice] of [
    ['empty.txt', '\n', 'has no rows'],
    ['long.txt', 'a\n'.repeat(100_001), 'has 100,001'],
    ['book.xlsx', 'PK', 'Save the sheet as CSV'],
    ['quote.csv', 'id,text\n1,fine\n2,"open\n3,lost', 'a quote that is not closed'],
  ]) {
    await drop(page, name, content);
    await shows(page, '#notice', advice);
    await shows(page, '.count', '2 rows from your text');
  }
  await drop(page, 'tickets.csv', tableWith(','));
  await shows(page, '.count', '4 rows');
  await listBox(page).fill('pasted');
  await press(page, 'Sample');
  for (const earlier of ['1 row from your text', '4 rows from tickets.csv', '2 rows from your text']) {
    await press(page, /Bring back/);
    await shows(page, '.count', earlier);
  }
});

onPage(
  'long work holds nothing up, and old results cannot be saved as new ones',
  'view=list&job=themes',
  async (page) => {
    await settled(page);
    await drop(page, 'long.txt', `${'word '.repeat(100)}needle\n${mixedTexts(99_999, 1, 4).join('\n')}`);
    await shows(page, '.count', '100,000 rows');
    assert.ok(await page.getByRole('button', { name: 'Download CSV' }).isDisabled());
    await follow(page, 'Compare');
    await shows(page, '.headline', 'Close in meaning');
    await follow(page, 'Your list');
    await follow(page, 'Search');
    await page.getByRole('textbox', { name: 'Search your list' }).fill('needle');
    await shows(page, 'mark', 'needle');
    await drop(page, 'other.txt', mixedTexts(50_000, 2, 4).join('\n'));
    await shows(page, '.count', '50,000 rows');
    await press(page, 'Clear');
    await shows(page, '.answer', 'The list is empty');
    await listBox(page).fill(`${'long '.repeat(70)}\n${'long '.repeat(70)}`);
    await follow(page, 'Duplicates');
    await press(page, 'Show all 349 characters');
    assert.equal((await downloadedRows(page)).length, 3);
  },
);
