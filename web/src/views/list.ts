import type { Match, WorkerIndex, WorkerModel } from 'kenning/worker';

import { button, card, formatCount, formatScore, hint, html } from '../dom.js';
import { model } from '../models.js';
import { codeCard, formatTime, LOAD_DEFAULT, quoted, timed } from '../parts/code.js';
import { downloadCsv } from '../parts/csv.js';
import { field, filePicker, PRIVATE_TEXT } from '../parts/fields.js';
import { state, update } from '../state.js';
import { latestOnly, showFailure, type View, view } from '../view.js';
import { SAMPLE_LIST } from './sample-list.js';

const MOST_LINES = 100_000;
const MOST_BYTES = 50_000_000;
const MOST_EDITABLE = 30_000; // A text box with more characters makes typing lag.
const LINES_AT_ONCE = 2000;
const SHOWN = { matches: 10, groups: 20, members: 6 };
const SAVED_MATCHES = 1000;

let text = SAMPLE_LIST;

function setList(next: string): void {
  text = next;
  update({});
}

export async function readListFile(file: File): Promise<void> {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is larger than 50 MB`);
  const content = await file.text();
  if (/[\0\uFFFD]/.test(content))
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8, with one item on each line`);
  setList(content);
}

/** The lines that are not blank, each with its line number. */
function itemsOf(list: string) {
  const items = list
    .split(/\r\n?|\n/)
    .map((line, i) => ({ text: line.trim(), line: i + 1 }))
    .filter((item) => item.text);
  if (items.length > MOST_LINES)
    throw new Error(
      `This page takes ${formatCount(MOST_LINES)} lines, and the list has ${formatCount(items.length)}`,
    );
  return items;
}

const matchItem = ({ text, score }: Match) =>
  html('li', {}, html('span', {}, text.slice(0, 300)), html('span', { class: 'figure' }, formatScore(score)));

function groupList(group: Match[]): HTMLElement {
  const more = group.length - SHOWN.members;
  return html(
    'ul',
    { class: 'ranking group' },
    ...group.slice(0, SHOWN.members).map(matchItem),
    more > 0 && html('li', { class: 'hint' }, `and ${formatCount(more)} more`),
  );
}

export function listView(): View {
  let built:
    { from: string; by: WorkerModel; index: WorkerIndex; lines: number[]; groupedAt?: number } | undefined;
  let groups: Match[][] = [];

  const box = html('textarea', {
    rows: 7,
    ...PRIVATE_TEXT,
    oninput: () => setList(box.value),
    onpaste(event: ClipboardEvent) {
      const pasted = event.clipboardData?.getData('text/plain') ?? '';
      if (pasted.length <= MOST_EDITABLE && !box.readOnly) return;
      event.preventDefault();
      setList(
        box.readOnly
          ? pasted
          : box.value.slice(0, box.selectionStart) + pasted + box.value.slice(box.selectionEnd),
      );
    },
  });
  const status = html('p', { class: 'hint', role: 'status', id: 'list-status' });
  const threshold = html('input', {
    type: 'range',
    min: 0.7,
    max: 1,
    step: 0.01,
    value: 0.85,
    oninput: () => refresh(),
  });
  const thresholdText = html('b');
  const matches = html('ol', { class: 'ranking', id: 'matches' });
  const duplicates = html('div', { id: 'duplicates' });
  const code = codeCard();
  const rowOf = ({ index, text, score }: Match) => [built?.lines[index] ?? 0, text, Number(score.toFixed(4))];

  const saveMatches = () =>
    void built?.index
      .search(state.query, { limit: SAVED_MATCHES })
      .then(
        (found) => downloadCsv('matches.csv', [['line', 'text', 'score'], ...found.map(rowOf)]),
        showFailure,
      );
  const saveGroups = () =>
    downloadCsv('duplicates.csv', [
      ['group', 'line', 'text', 'score'],
      ...groups.flatMap((group, i) => group.map((match) => [i + 1, ...rowOf(match)])),
    ]);

  const results = html(
    'div',
    { class: 'stack', hidden: true },
    html(
      'div',
      { class: 'columns' },
      card(
        'Search',
        field('Search by meaning', 'query'),
        matches,
        button(`Download the best ${formatCount(SAVED_MATCHES)} as CSV`, saveMatches),
      ),
      card(
        'Near-duplicates',
        html('label', { class: 'field' }, html('span', {}, 'Lowest score: ', thresholdText), threshold),
        duplicates,
        button('Download all groups as CSV', saveGroups),
      ),
    ),
    code.element,
  );

  /** In pieces, so that a newer list can take over, and the status can count. */
  async function buildIndex(by: WorkerModel): Promise<void> {
    const from = text;
    void built?.index.dispose();
    built = undefined;
    status.textContent = '';
    const items = itemsOf(from);
    const start = performance.now();
    const index = await by.createIndex();
    try {
      for (let done = 0; done < items.length && from === text; done += LINES_AT_ONCE) {
        if (done > 0)
          status.textContent = `Indexing: ${formatCount(done)} of ${formatCount(items.length)} lines`;
        await index.add(items.slice(done, done + LINES_AT_ONCE).map((item) => item.text));
      }
    } catch (error) {
      void index.dispose();
      throw error;
    }
    built = { from, by, index, lines: items.map((item) => item.line) };
    if (index.size < items.length) built.from = '';
    status.textContent = `${formatCount(index.size)} lines, indexed in ${formatTime(performance.now() - start)}.`;
  }

  const refreshResults = latestOnly(results, async () => {
    const loaded = await model('list');
    if (built?.from !== text || built.by !== loaded) await buildIndex(loaded);
    const current = built;
    if (current?.from !== text) return;
    const { query } = state;
    const minScore = threshold.valueAsNumber;
    const [found, time] = await timed(() => current.index.search(query, { limit: SHOWN.matches }));
    matches.replaceChildren(...(query.trim() ? found.map(matchItem) : []));
    code.show(
      [
        LOAD_DEFAULT,
        'const index = model.createIndex(lines);',
        `index.duplicates({ minScore: ${minScore} });`,
        `index.search(${quoted(query)}); // timed below`,
      ],
      time,
    );
    if (current.groupedAt === minScore) return;
    results.hidden = false;
    duplicates.replaceChildren(hint('Looking for near-duplicates…'));
    const [all, groupTime] = await timed(() => current.index.duplicates({ minScore }));
    [groups, current.groupedAt] = [all, minScore];
    duplicates.replaceChildren(
      hint(
        `${formatCount(all.length)} group${all.length === 1 ? '' : 's'}, found in ${formatTime(groupTime)}.`,
      ),
      ...all.slice(0, SHOWN.groups).map(groupList),
    );
  });

  function refresh(): void {
    box.readOnly = text.length > MOST_EDITABLE;
    const shown = box.readOnly
      ? `${text.slice(0, 2000)}\n… The list is too long to edit here. Paste another, or clear it.`
      : text;
    if (box.value !== shown) box.value = shown;
    thresholdText.textContent = threshold.valueAsNumber.toFixed(2);
    refreshResults();
  }

  return view(
    'Search your own list',
    `Paste or drop up to ${formatCount(MOST_LINES)} lines. They stay in this tab, and are not part of the link.`,
    refresh,
    html('label', { class: 'field' }, html('span', {}, 'One item on each line'), box),
    html(
      'div',
      { class: 'actions' },
      filePicker(
        'Open a text file',
        '.txt,.csv,.tsv,text/plain',
        (file) => void readListFile(file).catch(showFailure),
      ),
      button('Clear', () => setList('')),
      button('Use the sample', () => setList(SAMPLE_LIST)),
      status,
    ),
    results,
  );
}
