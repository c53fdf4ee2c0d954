import { answer } from '../answer.js';
import { hint, html, present } from '../dom.js';
import { link } from '../parts/fields.js';
import { state } from '../state.js';
import type { View } from '../view.js';
import { duplicatesJob } from './duplicates.js';
import type { Job } from './job.js';
import { labelJob } from './label.js';
import { matchJob } from './match.js';
import { REQUESTS } from './samples.js';
import { searchJob } from './search.js';
import { Source } from './source.js';
import { themesJob } from './themes.js';

export const ownList = new Source('Paste a list or a table, or drop a file', REQUESTS);

export function listView(): View {
  const first = { name: 'duplicates', label: 'Duplicates', job: duplicatesJob() };
  const jobs = [
    { name: 'search', label: 'Search', job: searchJob() },
    first,
    { name: 'themes', label: 'Themes', job: themesJob() },
    { name: 'match', label: 'Match', job: matchJob() },
    { name: 'label', label: 'Label', job: labelJob() },
  ];
  const current = () => jobs.find(({ name }) => name === state.job) ?? first;
  const controls = html('div', { class: 'controls' });
  let shown: Job | undefined;

  const results = answer(async (signal) => {
    const { job } = current();
    const { list } = ownList;
    if (job !== shown) controls.replaceChildren(...present((shown = job).controls));
    controls.hidden = list.texts.length === 0;
    return controls.hidden ? [hint('The list is empty.')] : job.run(list, signal);
  });
  const tabs = jobs.map(({ name, label }) => link(label, { job: name }, () => name === current().name));
  return {
    element: html(
      'div',
      {},
      html('h1', {}, 'Put it to work on your list'),
      html(
        'p',
        { class: 'lead' },
        'Up to 100,000 rows. They stay on this device, and each download is your table with new columns.',
      ),
      ownList.element,
      html('nav', { class: 'tabs', 'aria-label': 'Jobs' }, ...tabs),
      controls,
      results.element,
    ),
    refresh: results.refresh,
  };
}
