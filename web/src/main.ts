import { html } from './dom.js';
import { model } from './models.js';
import { linkTo, onChange, state, update } from './state.js';
import { clearFailure, showFailure, type View } from './view.js';
import { compareView } from './views/compare.js';
import { listView, readListFile } from './views/list.js';
import { mapView } from './views/map.js';
import { neighborsView } from './views/neighbors.js';
import { ownModelView, readModelFile } from './views/own-model.js';
import { whyView } from './views/why.js';

const pages = new Map<string, { label: string; make: () => View; made?: View }>([
  ['compare', { label: 'Compare', make: compareView }],
  ['why', { label: 'Why', make: whyView }],
  ['neighbors', { label: 'Neighbours', make: neighborsView }],
  ['map', { label: 'Map', make: mapView }],
  ['list', { label: 'Your list', make: listView }],
  ['model', { label: 'Your model', make: ownModelView }],
]);

const links = new Map([...pages].map(([name, { label }]) => [name, html('a', {}, label)]));
document.querySelector('nav')?.append(...links.values());

function show(): void {
  const current = pages.has(state.view) ? state.view : 'compare';
  clearFailure();
  for (const [name, link] of links) {
    link.href = linkTo({ view: name });
    link.ariaCurrent = name === current ? 'page' : null;
  }
  const page = pages.get(current);
  if (!page) return;
  page.made ??= page.make();
  if (!page.made.element.isConnected) document.querySelector('#view')?.replaceChildren(page.made.element);
  page.made.refresh();
}

onChange(show);
show();

document.querySelector('footer details')?.addEventListener('toggle', () => {
  model().then(
    ({ info }) =>
      document.querySelector('#credits')?.replaceChildren(info.credits || 'This model names no sources.'),
    showFailure,
  );
});

// A file may be dropped anywhere on the page.
addEventListener(
  'dragover',
  (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(),
);
addEventListener('drop', (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  const isModel = file.name.toLowerCase().endsWith('.kenning') || state.view === 'model';
  update({ view: isModel ? 'model' : 'list' });
  (isModel ? readModelFile(file) : readListFile(file)).catch(showFailure);
});
