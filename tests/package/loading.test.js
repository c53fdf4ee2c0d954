import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';

import { load } from 'kenning';
import { loadInWorker } from 'kenning/worker';

import { inRoot, run } from '../support/paths.js';
import { serve } from '../support/server.js';

const file = inRoot('models/en.kenning');
const bytes = readFileSync(file);
const expected = (await load()).similarity('dog', 'cat');
const PAGE = '<!doctype html><title>App</title>';

test('every kind of source gives the same model', async () => {
  const url = await serve((_, response) => response.end(bytes));
  for (const source of [
    file,
    pathToFileURL(file),
    bytes,
    new Uint8Array(bytes).buffer,
    new Blob([bytes]),
    new Response(bytes),
    url,
    new URL(url),
  ]) {
    assert.equal((await load(source)).similarity('dog', 'cat'), expected);
  }
  await assert.rejects(load(42), { code: 'invalid-argument' });
  await assert.rejects(load('no-such.kenning'), { code: 'fetch-failed', message: /no-such\.kenning/ });
});

test('each way that a download goes wrong has its own code, and names the address', async () => {
  const newer = Buffer.from(bytes).fill(9, 8, 9);
  const answers = {
    'html-page': (response) => response.end(PAGE),
    'fetch-failed': (response) => response.writeHead(404).end(PAGE),
    'lfs-pointer': (response) => response.end('version https://git-lfs.github.com/spec/v1\noid sha256:0\n'),
    truncated: (response) =>
      response
        .writeHead(200, { 'Content-Length': bytes.length })
        .write(bytes.subarray(0, 5000), () => response.destroy()),
    'newer-format': (response) => response.end(newer),
    corrupt: (response) => response.end(Buffer.from(bytes).fill(0, 9000, 9100)),
  };
  const origin = await serve((request, response) => answers[request.url.slice(1)](response));
  for (const code of Object.keys(answers)) {
    for (const open of [load, loadInWorker])
      await assert.rejects(open(`${origin}/${code}`), {
        name: 'KenningError',
        code,
        message: new RegExp(`^${origin}/${code}: `),
      });
  }
  await assert.rejects(load(bytes, { wasm: `${origin}/html-page` }), {
    code: 'html-page',
    message: /html-page.*WebAssembly/,
  });
});

test('progress only rises, to the true size, in one request, when the download is compressed and chunked', async () => {
  let requests = 0;
  const url = await serve((_, response) => {
    requests++;
    response.writeHead(200, { 'Content-Encoding': 'gzip' }).end(gzipSync(bytes, { level: 1 }));
  });
  const reports = [];
  await load(url, { onProgress: (progress) => reports.push(progress) });
  assert.ok(
    reports.length > 2 &&
      reports.every(
        ({ loaded, total }, i) => total === bytes.length && loaded > (reports[i - 1]?.loaded ?? 0),
      ),
  );
  assert.deepEqual([reports.at(-1).loaded, requests], [bytes.length, 1]);
});

test('abort rejects a stalled download', async () => {
  const url = await serve((_, response) => response.write(bytes.subarray(0, 5000)));
  const controller = new AbortController();
  await assert.rejects(load(url, { signal: controller.signal, onProgress: () => controller.abort() }), {
    code: 'aborted',
  });
  await assert.rejects(load(bytes, { signal: controller.signal }), { code: 'aborted' });
});

test('a runtime without WebAssembly SIMD gets a clear error', () => {
  const script =
    "WebAssembly.validate = () => false; (await import('kenning')).load().catch((error) => console.log(error.code, error.message));";
  assert.match(
    run('node', ['--input-type=module', '-e', script], { cwd: inRoot() }),
    /^unsupported-runtime .*SIMD/,
  );
});

test('the worker has the same methods and results', async () => {
  const [direct, remote] = [await load(), await loadInWorker()];
  assert.deepEqual(remote.info, direct.info);
  for (const [method, ...args] of [
    ['similarity', 'a dog', 'cat'],
    ['embed', 'dog'],
    ['embedAll', ['dog', 'cat']],
    ['embedAll', []],
    ['rank', 'dog', ['cat', 'tea']],
    ['neighbors', 'dog'],
    ['analyze', 'a dog'],
  ]) {
    assert.deepEqual(await remote[method](...args), direct[method](...args));
  }
  const index = await remote.createIndex(['dog', 'dogs']);
  assert.deepEqual(
    [await index.add('tea'), await index.remove(2), index.size, (await index.duplicates()).length],
    [2, true, 2, 1],
  );
  assert.deepEqual(
    await (await remote.loadIndex(await index.save())).search('cat'),
    direct.createIndex(['dog', 'dogs']).search('cat'),
  );
  await assert.rejects(
    remote.embed(() => 1),
    { code: 'invalid-argument' },
  );
  await index.dispose();
  await assert.rejects(index.search('a'), { code: 'disposed' });
  const waiting = remote.neighbors('dog');
  remote[Symbol.dispose]();
  await assert.rejects(waiting, { code: 'disposed' });
});

test('a download that stalls halfway ends in a coded error', async () => {
  const url = await serve((_, response) =>
    response.write(readFileSync(inRoot('models/en-mini.kenning')).subarray(0, 1000)),
  );
  await assert.rejects(load(url, { stallTimeout: 500 }), {
    code: 'fetch-failed',
    message: /nothing came for 500 ms/,
  });
});

test('the WebAssembly may be given as bytes, or compiled', async () => {
  const bytes = readFileSync(inRoot('dist/kenning.wasm'));
  for (const wasm of [bytes, await WebAssembly.compile(bytes)])
    assert.equal((await load(undefined, { wasm })).info.name, 'en');
});
