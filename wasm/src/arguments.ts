// Checks of JavaScript's types. Whether a value makes sense is for the core to say.
import { KenningError } from './errors.js';

export function invalid(name: string, expected: string, found: unknown): KenningError {
  const plain = found === null || found === undefined || typeof found === 'number';
  const kind = plain ? String(found) : Array.isArray(found) ? 'an array' : `a value of type ${typeof found}`;
  return new KenningError('invalid-argument', `${name} must be ${expected}, but is ${kind}`);
}

export function objectOption(value: unknown, name: string): object {
  if (value === undefined) return {};
  if (typeof value !== 'object' || value === null || isIterable(value))
    throw invalid(name, 'an object', value);
  return value;
}

/** A misspelt option would otherwise be ignored without a word. */
export function checkKeys(options: unknown, known: readonly string[], name = 'options'): void {
  const unknown = Object.keys(objectOption(options, name)).find((key) => !known.includes(key));
  if (unknown !== undefined) {
    throw new KenningError('invalid-argument', `unknown option "${unknown}". Use: ${known.join(', ')}`);
  }
}

export function stringOption(value: unknown, name: string): string {
  if (value !== undefined && typeof value !== 'string') throw invalid(name, 'a string', value);
  return value ?? '';
}

export function numberOption(value: unknown, name: string, fallback: number, lowest = -Infinity): number {
  if (value === undefined) return fallback;
  if (typeof value === 'number' && value >= lowest) return value;
  throw invalid(name, lowest === -Infinity ? 'a number' : `a number of at least ${lowest}`, value);
}

export function countOption(value: unknown, name: string, fallback: number): number {
  const count = numberOption(value, name, fallback, 0);
  if (count !== Math.floor(count)) throw invalid(name, 'a whole number', value);
  return count;
}

/** As a number, which is how the core takes it. */
export function flagOption(value: unknown, name: string): number {
  if (value !== undefined && typeof value !== 'boolean') throw invalid(name, 'true or false', value);
  return value ? 1 : 0;
}

/** The value's position among the choices. The first is the default. */
export function choiceOption(value: unknown, name: string, choices: readonly string[]): number {
  const position = value === undefined ? 0 : choices.indexOf(value as string);
  if (position < 0)
    throw new KenningError('invalid-argument', `${name} must be one of: ${choices.join(', ')}`);
  return position;
}

/** False for a string and for bytes, which are no lists of texts. */
export function isIterable(value: unknown): value is Iterable<unknown> {
  return (
    typeof value === 'object' && value !== null && Symbol.iterator in value && !ArrayBuffer.isView(value)
  );
}

export function listOf<Member>(members: Iterable<Member>, name: string): readonly Member[] {
  if (Array.isArray(members)) return members as Member[];
  if (isIterable(members)) return [...members];
  throw invalid(name, 'an array', members);
}

export function savedBytes(saved: unknown, name: string): Uint8Array[] {
  const bytes = asBytes(saved);
  if (!bytes) throw invalid(name, 'bytes', saved);
  return [bytes];
}

export function asBytes(value: unknown): Uint8Array | undefined {
  const isView = ArrayBuffer.isView(value);
  if (!isView && Object.prototype.toString.call(value) !== '[object ArrayBuffer]') return undefined;
  const buffer = isView ? value.buffer : (value as ArrayBuffer);
  // A buffer that was transferred is empty, and no view of it can be made.
  if (buffer.byteLength === 0) return new Uint8Array();
  return isView ? new Uint8Array(buffer, value.byteOffset, value.byteLength) : new Uint8Array(buffer);
}

/** A string or a URL, as a string. */
export function asLocation(value: unknown): string | undefined {
  const location = typeof value === 'string' ? value : (value as Partial<URL> | null | undefined)?.href;
  return typeof location === 'string' ? location : undefined;
}

export const sizeOf = (parts: readonly Uint8Array[]) => parts.reduce((size, part) => size + part.length, 0);
