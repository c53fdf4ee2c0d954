// What the jobs on a list share.
import type { Match, WorkerModel } from 'kenning/worker';

import { button, type Child, html } from '../dom.js';
import { model, modelUntil } from '../models.js';
import { row, textOf } from '../parts/lists.js';
import type { List } from './source.js';
import { downloadWith } from './table.js';

/** Work on more text than this could hold up the shared worker. */
const MOST_SHARED_CHARACTERS = 30_000;

export interface Job {
  controls: Child[];
  /** The list has at least one row. */
  run(list: List, signal: AbortSignal): Promise<Child[]>;
}

export function modelFor(texts: string[], signal: AbortSignal): Promise<WorkerModel> {
  const characters = texts.reduce((sum, { length }) => sum + length, 0);
  return characters > MOST_SHARED_CHARACTERS ? modelUntil(signal) : model();
}

/** What was found, beside a button that saves the table with those columns added. */
export function summary(
  text: string,
  { table }: List,
  job: string,
  added: Parameters<typeof downloadWith>[2],
): HTMLElement {
  const save = button('Download CSV', () => downloadWith(table, job, added), { class: 'download primary' });
  return html('div', { class: 'summary' }, html('p', { role: 'status' }, text), save);
}

export const drawMatch = ({ idOf }: List, { index, text }: Match, score?: number) =>
  row(idOf(index), textOf(text), score);

/** Each member by its row, with its group and the group's position. */
export function byRow<Group>(groups: Group[], membersOf: (group: Group) => Match[]) {
  return new Map(
    groups.flatMap((group, position) =>
      membersOf(group).map((member) => [member.index, { group, position, member }]),
    ),
  );
}
