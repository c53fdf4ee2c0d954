import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { KenningError, load } from 'kenning';
import { loadInWorker } from 'kenning/worker';

import createInstance from '../../build/wasm/wasm/kenning.js';
import { inRoot, kenning, run } from '../support/paths.js';
import { mixedTexts } from '../support/texts.js';

const tinyFile = inRoot('tests/fixtures/format-1/tiny.kenning');
const scale = process.env.KENNING_THOROUGH ? 1 : 0.1;

/** What a script prints, in a process of its own where `load` is imported. */
const inNewNode = (flags, script) =>
  run('node', [...flags, '--input-type=module', '-e', `import { load } from 'kenning'; ${script}`], {
    cwd: inRoot(),
  }).trim();

test('a model cut at any length, or with any byte changed, is refused in WebAssembly', async () => {
  // Below the package's interface, which would start an instance for each of 200,000 tries.
  const wasm = readFileSync(inRoot('dist/kenning.wasm'));
  const instance = await createInstance({
    decode: (bytes) => new TextDecoder().decode(bytes),
    instantiateWasm: (imports, done) =>
      WebAssembly.instantiate(wasm, imports).then((made) => done(made.instance)),
  });
  const failureOf = (bytes) => {
    const address = instance.reserve(bytes.length);
    instance.HEAPU8.set(bytes, address);
    return instance.load(bytes.length).failure;
  };
  const bytes = readFileSync(tinyFile);
  for (let i = 0; i < bytes.length; i++) {
    assert.equal(failureOf(bytes.subarray(0, i)), 'truncated');
    bytes[i] ^= 255;
    assert.ok(failureOf(bytes));
    bytes[i] ^= 255;
  }
  assert.equal(failureOf(bytes), undefined);
});

test('native and WebAssembly give the same tokens, trees and scores', async () => {
  const model = await load(inRoot('models/en-full.kenning'));
  const texts = mixedTexts(100_000 * scale, 7);
  for (const method of model.info.methods) {
    const part = method.includes('-') ? texts.slice(0, texts.length * scale) : texts;
    const input = `a\tb\n${part
      .filter((_, i) => i % 2)
      .map((text, i) => `${part[2 * i]}\t${text}\n`)
      .join('')}`;
    const lines = kenning(['similarity', '-m', 'en-full', '--method', method, '--pairs', '-', '--json'], {
      input,
    })
      .trim()
      .split('\n');
    assert.equal(lines.length, part.length / 2);
    for (const { a, b, score } of lines.map((line) => JSON.parse(line)))
      assert.ok(Math.abs(model.similarity(a, b, { method }) - score) < 1e-4, `${method}: ${a} / ${b}`);
  }
  const analyses = kenning(['analyze', '--json'], { input: texts.join('\n\n') })
    .trim()
    .split('\n');
  texts.forEach((text, i) => assert.deepEqual(model.analyze(text), JSON.parse(analyses[i])));
});

test('any argument gives a result or a coded error, and the next call works', async () => {
  const detached = new Uint8Array(8);
  structuredClone(detached.buffer, { transfer: [detached.buffer] });
  const locked = new Response('a');
  locked.body.getReader();
  const plain = [
    undefined,
    null,
    NaN,
    -1,
    1.5,
    2 ** 32,
    Infinity,
    1n,
    true,
    Symbol(),
    '',
    'dog',
    '\ud800',
    'file://[',
  ];
  const objects = [
    [],
    ['dog'],
    [null],
    Array(2),
    {},
    Object.create(null),
    () => 1,
    new Set(['dog']),
    detached,
    detached.buffer,
  ];
  const sources = [
    locked,
    { href: 5 },
    { ok: true, body: {} },
    { stream: 1 },
    { stream: () => 1 },
    { name: 5 },
    { url: {} },
  ];
  const keys = ['method', 'type', 'limit', 'minScore', 'inference', 'merge'];
  const values = [...plain, ...objects];
  const options = keys.flatMap((key) => values.map((value) => ({ [key]: value })));
  const uncoded = [];
  const attempt = (name, call) =>
    Promise.resolve()
      .then(call)
      .catch(
        (error) =>
          (error instanceof KenningError && error.code !== 'worker-failed') ||
          uncoded.push(`${name}: ${error}`),
      );

  for (const open of [load, loadInWorker]) {
    const model = await open(tinyFile);
    const index = await model.createIndex(['small dog']);
    const classifier = await model.createClassifier([{ text: 'dog', label: 'pet' }]);
    const methods = [
      ...[
        'similarity',
        'embed',
        'embedAll',
        'rank',
        'neighbors',
        'analyze',
        'explain',
        'createIndex',
        'loadIndex',
        'match',
        'cluster',
        'keyPhrases',
        'createClassifier',
        'loadClassifier',
      ].map((name) => [model, name]),
      ...['add', 'set', 'get', 'remove', 'search', 'duplicates'].map((name) => [index, name]),
      ...['classify', 'classifyAll'].map((name) => [classifier, name]),
    ];
    for (const [target, name] of methods) {
      for (const value of [...values, ...options]) {
        for (const before of [[], ['dog'], [['dog']], ['dog', 'cat'], ['dog', ['cat']]])
          await attempt(name, () => target[name](...before, value));
      }
    }
    assert.ok((await model.similarity('small dog', 'small dog')) > 0.99);
    await model.dispose();
  }
  for (const value of [...values, ...sources]) {
    await attempt('load', () => load(value));
    await attempt('load options', () => load(tinyFile, value));
    for (const key of ['onProgress', 'signal', 'cache', 'wasm'])
      await attempt(key, () => load(tinyFile, { [key]: value }));
  }
  assert.deepEqual([...new Set(uncoded)], []);
});

test('the heap stays flat over mixed calls, some failing', async () => {
  const model = await load(inRoot('models/en-full.kenning'));
  const texts = mixedTexts(1000);
  const index = model.createIndex(texts.slice(0, 50));
  const round = () =>
    texts.forEach((text, i) => {
      model.similarity(text, 'dog');
      model.embed(text, { method: 'add' });
      index.search(text, { limit: 1 });
      assert.throws(() => model.embed(text, { method: 'none' }));
      if (i % 10 === 0) model.rank(text, [model.analyze(text).tokens[0].lemma]);
      if (i % 200 === 0) model.loadIndex(index.save()).dispose();
      if (i % 250 === 0)
        model.match(
          [text],
          model.cluster(texts.slice(0, 20)).map(({ name }) => name),
        );
      if (i % 250 === 0)
        model.createClassifier([{ text, label: model.keyPhrases(text)[0]?.text ?? '' }]).dispose();
      if (i % 500 === 0) model.explain(text, model.neighbors(text)[0].text, { limit: 3 });
    });
  round();
  round();
  const heap = model.heapBytes;
  for (let calls = 0; calls < 1_000_000 * scale; calls += 4 * texts.length) round();
  assert.equal(model.heapBytes, heap);
  assert.ok(heap < model.info.bytes + 8e6, `${heap} bytes`);
});

test('200 loads and disposals leave no memory behind', () => {
  const growth = inNewNode(
    ['--expose-gc'],
    `
    const kept = [];
    const used = async () => { gc(); await new Promise((done) => setTimeout(done, 50)); gc(); return process.memoryUsage().rss; };
    const cycle = async (count) => { while (count--) { const model = await load(); kept.push(model, model.createIndex(['a'])); model.dispose(); } };
    await cycle(20);
    const before = await used();
    await cycle(200);
    console.log(await used() - before);`,
  );
  // Each model that stayed would add 10 MB.
  assert.ok(Number(growth) < 150e6, growth);
});

test('running out of heap is an error, and the instance lives on', () => {
  const log = inNewNode(
    ['--wasm-max-mem-pages=126'],
    `
    await load().catch((error) => console.log(error.code));
    const model = await load(${JSON.stringify(tinyFile)});
    const index = model.createIndex(['small dog']);
    try { index.add(Array(200000).fill('a big wooden boat')); } catch (error) { console.log(error.code); }
    console.log(index.size, index.search('small dog')[0].text);`,
  );
  assert.equal(log, 'out-of-memory\nout-of-memory\n1 small dog');
});
