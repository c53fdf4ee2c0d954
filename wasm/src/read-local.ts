import { readFile, stat } from 'node:fs/promises';

import { MAX_FILE_BYTES, type ReadLocal, tooLarge } from './download.js';

async function read(file: string | URL): Promise<Uint8Array> {
  if ((await stat(file)).size > MAX_FILE_BYTES) throw tooLarge();
  return readFile(file);
}

/** In Node, whatever is not a web address is a file. */
export const readLocal: ReadLocal = (location) =>
  /^(https?|data|blob):/i.test(location)
    ? undefined
    : read(location.startsWith('file:') ? new URL(location) : location);
