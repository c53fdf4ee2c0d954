// What went wrong, in a visitor's words.
import { type ErrorCode, KenningError } from 'kenning/worker';

import { button, html } from './dom.js';

const NOT_DOWNLOADED = 'The model could not be downloaded. Check your connection.';

const WORDINGS: Partial<Record<ErrorCode, string>> = {
  'fetch-failed': NOT_DOWNLOADED,
  'html-page': NOT_DOWNLOADED,
  truncated: NOT_DOWNLOADED,
  corrupt: NOT_DOWNLOADED,
  'wrong-format': NOT_DOWNLOADED,
  'worker-failed': 'Part of the page could not be started. Check your connection.',
  'out-of-memory': 'This device ran out of memory. Try a shorter list.',
  'unsupported-runtime': 'This browser is too old. Kenning needs Chrome 95, Firefox 100 or Safari 16.4.',
};

export function wordingOf(error: unknown): string {
  const known = error instanceof KenningError && WORDINGS[error.code];
  if (known) return known;
  const message = error instanceof Error ? error.message : String(error);
  return error instanceof KenningError
    ? `${message.charAt(0).toUpperCase()}${message.slice(1)}.`
    : `${message}.`;
}

export const clearNotice = () => document.querySelector('#notice')?.replaceChildren();

/** For a failure that has no results to stand in for, such as that of a dropped file. */
export function showNotice(error: unknown): void {
  const notice = html(
    'p',
    { class: 'failure' },
    html('span', {}, wordingOf(error)),
    button('Close', clearNotice),
  );
  document.querySelector('#notice')?.replaceChildren(notice);
}
