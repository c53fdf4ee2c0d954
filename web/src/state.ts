// What can be shared lives in the URL's fragment, which browsers do not send to the server.
const DEFAULTS = {
  view: 'search',
  query: 'frightened',
  a: 'cheap hotel',
  b: 'affordable room',
  job: 'duplicates',
  sentence: 'we sold old house boats',
  first: 'tax rate',
  second: 'interest charge',
  neighbors: '30',
  composition: 'intersection',
  phrase: 'hard drive',
  map: 'phone call, red wine, train ticket, headache',
};

export type State = typeof DEFAULTS;

/** Browsers limit how often the address may change. */
const WRITE_DELAY = 150;

const listeners: (() => void)[] = [];

function readFragment(): State {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(
    Object.entries(DEFAULTS).map(([key, fallback]) => [key, given.get(key) ?? fallback]),
  ) as State;
}

export let state = readFragment();
let pendingWrite = 0;

export function linkTo(change: Partial<State>): string {
  const entries = Object.entries({ ...state, ...change }).filter(
    ([key, value]) => key === 'view' || value !== DEFAULTS[key as keyof State],
  );
  return `#${new URLSearchParams(entries).toString()}`;
}

const writeAddress = () => history.replaceState(null, '', linkTo({}));

function publish(next: State): void {
  clearTimeout(pendingWrite);
  state = next;
  for (const listener of listeners) listener();
}

/** For typing, which makes no step in the browser's history. With no change, it only renews the view. */
export function update(change: Partial<State> = {}): void {
  publish({ ...state, ...change });
  pendingWrite = window.setTimeout(writeAddress, WRITE_DELAY);
}

/** For a click, which Back undoes. */
export function go(change: Partial<State>): void {
  writeAddress();
  if (linkTo(change) !== linkTo({})) history.pushState(null, '', linkTo(change));
  publish({ ...state, ...change });
}

export function onChange(listener: () => void): void {
  listeners.push(listener);
}

addEventListener('hashchange', () => publish(readFragment()));
