// Runs the JavaScript examples of the README and docs. `code; // value` asserts that the code gives that value,
// with numbers to two decimals.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { examplesIn, inRoot, run } from '../support/paths.js';

const CHECK = `
  import assert from 'node:assert/strict';
  const rounded = (value) => JSON.parse(JSON.stringify(value, (_, item) => (typeof item === 'number' ? Number(item.toFixed(2)) : item)) ?? 'null');
  const check = (found, expected) => assert.deepEqual(rounded(found), rounded(expected));`;

for (const page of ['README.md', 'docs/api.md', 'docs/examples.md', 'docs/search.md']) {
  test(`the examples in ${page} give what they say`, () => {
    const script = examplesIn(page, 'js')
      .join('\n')
      .replace(/^(\S.*);\s+\/\/ ([-\d'[{].*|true|false|undefined)$/gm, 'check($1, $2);');
    assert.match(script, /^check\(/m);
    run('node', ['--input-type=module', '-e', CHECK + script], { cwd: inRoot() });
  });
}
