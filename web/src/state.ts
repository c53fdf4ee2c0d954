// What can be shared lives in the URL's fragment, which browsers do not send to the server.
const DEFAULTS = {
  view: 'compare',
  a: 'win battle',
  b: 'fight war',
  phrase: 'neural network',
  neighbors: '30',
  composition: 'intersection',
  map: 'machine learning, phone call, black hair, win battle',
  query: 'money back',
};

export type State = typeof DEFAULTS;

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

function publish(next: State): void {
  clearTimeout(pendingWrite);
  state = next;
  for (const listener of listeners) listener();
}

export function update(change: Partial<State>): void {
  publish({ ...state, ...change });
  // Browsers limit how often the address may change.
  pendingWrite = window.setTimeout(() => history.replaceState(null, '', linkTo({})), 150);
}

export function onChange(listener: () => void): void {
  listeners.push(listener);
}

addEventListener('hashchange', () => publish(readFragment()));
