import { html } from './dom.js';
import { clearNotice, showNotice } from './failure.js';
import { listView, ownList } from './list/list-view.js';
import { ownFileName } from './models.js';
import { inferenceView } from './papers/inference.js';
import { mapView } from './papers/map.js';
import { methodsView } from './papers/methods.js';
import { neighborsView } from './papers/neighbors.js';
import { treeView } from './papers/tree.js';
import { link } from './parts/fields.js';
import { go, onChange, state } from './state.js';
import type { View } from './view.js';
import { compareView } from './views/compare.js';
import { ownModelView, readModelFile } from './views/own-model.js';
import { searchView } from './views/search.js';

const MAKERS = {
  search: searchView,
  compare: compareView,
  list: listView,
  tree: treeView,
  methods: methodsView,
  inference: inferenceView,
  neighbors: neighborsView,
  map: mapView,
  model: ownModelView,
};
type Name = keyof typeof MAKERS;

const SECTIONS = {
  search: 'Search',
  compare: 'Compare',
  list: 'Your list',
  tree: 'The papers',
  model: 'Your model',
};
const STEPS = {
  tree: 'Tree',
  methods: 'Methods',
  inference: 'Inference',
  neighbors: 'Neighbours',
  map: 'Map',
};

const currentName = () => (Object.hasOwn(MAKERS, state.view) ? (state.view as Name) : 'search');
const isStep = (name: string) => Object.hasOwn(STEPS, name);

function linksTo(labels: Record<string, string>, isCurrent: (name: string) => boolean): HTMLElement[] {
  return Object.entries(labels).map(([view, label]) => link(label, { view }, () => isCurrent(view)));
}

const steps = html(
  'nav',
  { class: 'tabs steps', 'aria-label': 'Steps' },
  ...linksTo(STEPS, (name) => name === currentName()),
);
const made = new Map<Name, View>();

function make(name: Name): View {
  const view = MAKERS[name]();
  const [next, label] = Object.entries(STEPS)[Object.keys(STEPS).indexOf(name) + 1] ?? [];
  if (isStep(name) && next)
    view.element.append(html('p', { class: 'next' }, link(`Next: ${label}`, { view: next })));
  made.set(name, view);
  return view;
}

function show(): void {
  const name = currentName();
  const view = made.get(name) ?? make(name);
  clearNotice();
  if (!view.element.isConnected) {
    document.querySelector('#view')?.replaceChildren(...(isStep(name) ? [steps] : []), view.element);
    view.refresh();
    scrollTo(0, 0);
  } else {
    view.refresh();
  }
  const banner = document.querySelector<HTMLElement>('#own-model');
  if (!banner) return;
  banner.hidden = ownFileName() === undefined;
  banner.textContent = `Using your model, ${ownFileName()}`;
}

document
  .querySelector('header nav')
  ?.append(...linksTo(SECTIONS, (name) => name === (isStep(currentName()) ? 'tree' : currentName())));
onChange(show);
show();

// A file may be dropped anywhere on the page.
addEventListener(
  'dragover',
  (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(),
);
addEventListener('drop', (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file || event.defaultPrevented) return;
  event.preventDefault();
  const isModel = file.name.toLowerCase().endsWith('.kenning') || state.view === 'model';
  go({ view: isModel ? 'model' : 'list' });
  (isModel ? readModelFile(file) : ownList.readFile(file)).catch(showNotice);
});
