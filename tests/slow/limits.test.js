// The limits of docs/limits.md that take gigabytes or minutes to reach, on both sides.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { cappedKenning, cappedNode } from '../support/capped.js';
import { inRoot, run, temporaryFolder } from '../support/paths.js';
import { seeded } from '../support/texts.js';

const cwd = temporaryFolder();
const large = { megabytes: 5000, seconds: 600 };

test('an index may have 5 million texts, and can then be saved and loaded', () =>
  cappedNode(
    async ({ assert, load, model }) => {
      const index = model.createIndex([], { method: 'add' });
      for (let done = 0; done < 5e6; done += 1e5)
        index.add(Array.from({ length: 1e5 }, (_, i) => `parcel ${done + i}`));
      assert.throws(() => index.add('one more'), { code: 'limit-exceeded' });
      const saved = index.save();
      model.dispose();
      const again = (await load()).loadIndex(saved);
      assert.deepEqual([again.size, again.search('parcel 4999999', { limit: 1 })[0].index], [5e6, 4999999]);
    },
    { ...large, megabytes: 8000 },
  ));

test('a saved index holds up to 1 GB of vectors, and beyond that its records alone', () =>
  cappedNode(
    async ({ assert, load, model }) => {
      const index = model.createIndex([], { method: 'add' });
      const addMore = () => index.add(Array.from({ length: 1e5 }, (_, i) => `parcel ${index.size + i}`));
      while (index.size < 3.4e6) addMore();
      const saved = index.save();
      addMore();
      assert.ok(saved.length > 1e9 && index.save().length < 1e8);
      model.dispose();
      assert.equal((await load()).loadIndex(saved).search('parcel 3399999')[0].index, 3399999);
    },
    { ...large, megabytes: 8000 },
  ));

test('rank takes 200 million characters', () =>
  cappedNode(({ assert, model }) => {
    const candidates = Array(2000).fill('dog'.padEnd(100_000));
    assert.equal(model.rank('', candidates, { limit: 1 }).length, 1);
    assert.throws(() => model.rank('a', candidates), { code: 'limit-exceeded' });
  }, large));

test('a model may have 1 GB', () => {
  const tiny = readFileSync(inRoot('tests/fixtures/format-1/tiny.kenning'));
  const bytes = Buffer.alloc(1e9);
  tiny.copy(bytes);
  bytes.write('padding', tiny.length);
  bytes.writeBigUInt64LE(BigInt(bytes.length - tiny.length - 16), tiny.length + 8);
  bytes.writeBigUInt64LE(BigInt(bytes.length), 16);
  const [checksum] = run('xxhsum', ['-H3'], { input: bytes.subarray(32) }).match(/[\da-f]{16}/);
  bytes.writeBigUInt64LE(BigInt(`0x${checksum}`), 24);
  const model = join(cwd, 'large.kenning');
  writeFileSync(model, bytes);
  assert.match(cappedKenning(['info', model], { megabytes: 1100 }), /bytes: 1000000000/);
  cappedNode(
    async ({ assert, load, model }) => {
      assert.ok(model.similarity('small dog', 'small dog') > 0.99);
      await assert.rejects(load(new Uint8Array(1e9 + 1)), { code: 'limit-exceeded' });
    },
    { ...large, model },
  );
});

test('a vocabulary may have 1,048,576 words', () => {
  const { random } = seeded(1);
  const rows = Array.from(
    { length: 2 ** 20 + 1 },
    (_, i) => `w${i} ${random().toFixed(3)} ${random().toFixed(3)}\n`,
  );
  writeFileSync(join(cwd, 'a.vec'), rows.join(''));
  const build = (most, options) =>
    cappedKenning(
      [
        'build',
        '--vectors',
        'a.vec',
        '-o',
        'a.kenning',
        '--size',
        '100MB',
        '--memory',
        '12GB',
        '--set',
        `words.max=${most}`,
      ],
      { cwd, ...large, ...options },
    );
  assert.match(build(2 ** 20), /1048576 words in the model/);
  build(2 ** 20 + 1, { refusal: /from 1 to 1048576/ });
});
