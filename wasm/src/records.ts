// Records as the core takes them: a list of values, each a label and a text. See `itemsIn` in conversion.h.
import { invalid } from './arguments.js';
import { KenningError, messageOf } from './errors.js';
import type { Stored } from './kenning.js';
import type { Id, Item } from './types.js';

const IS_JSON = 1;
const IN_LIST = 2;
const STARTS_ITEM = 4;

function jsonOf(value: unknown, name: string): string | undefined {
  try {
    return JSON.stringify(value);
  } catch (cause) {
    throw new KenningError('invalid-argument', `"${name}" cannot be kept as JSON: ${messageOf(cause)}`, {
      cause,
    });
  }
}

/** Appends the object's values, without those that JSON leaves out. */
export function appendValues(object: object, out: string[]): string[] {
  const start = out.length;
  const append = (name: string, value: unknown, bits: number) => {
    const isText = typeof value === 'string';
    const text = isText ? value : (jsonOf(value, name) ?? (bits & IN_LIST ? 'null' : undefined));
    if (text !== undefined)
      out.push(`${bits | (isText ? 0 : IS_JSON) | (out.length === start ? STARTS_ITEM : 0)}${name}`, text);
  };
  for (const [name, value] of Object.entries(object)) {
    if (Array.isArray(value) && value.length > 0) for (const member of value) append(name, member, IN_LIST);
    else append(name, value, 0);
  }
  return out;
}

export function checkId(id: unknown): Id {
  if (typeof id === 'string' || Number.isFinite(id)) return id as Id;
  throw invalid('an id', 'a string or a number', id);
}

export function appendItem(item: unknown, out: string[]): string[] {
  if (typeof item === 'string') {
    out.push(`${STARTS_ITEM}text`, item);
    return out;
  }
  if (typeof item !== 'object' || item === null || Array.isArray(item))
    throw invalid('an item', 'a string or an object with an id', item);
  const id = checkId((item as { id?: unknown }).id);
  return appendValues(Object.hasOwn(item, 'id') ? item : { id, ...item }, out);
}

export function parseItem<Kept extends Item>({ record }: Stored): Kept {
  try {
    return JSON.parse(record) as Kept;
  } catch (cause) {
    throw new KenningError('corrupt', 'a record of the index is damaged. Build it again', { cause });
  }
}

/** The result with its record parsed, and its id. */
export function withRecord<Kept extends Item, Found extends Stored>(
  found: Found,
): Omit<Found, 'record'> & { id: Id; record: Kept } {
  const record = parseItem<Kept>(found);
  return Object.assign(found as Omit<Found, 'record'>, {
    id: typeof record === 'string' ? found.index : record.id,
    record,
  });
}
