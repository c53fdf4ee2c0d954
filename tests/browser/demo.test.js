import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';

import axe from 'axe-core';
import { load } from 'kenning';

import { launchChromium, openPage } from '../support/browser.js';
import { inRoot } from '../support/paths.js';
import { serveFolder, STRICT_POLICY } from '../support/server.js';
import { mixedTexts } from '../support/texts.js';

const requests = [];
let broken = false;
const intercept = (path, request, response) => {
  requests.push(request.url);
  return broken && path.endsWith('.kenning') && response.end('<!doctype html>');
};
const site = `${await serveFolder(inRoot('build/site'), { base: '/any/folder/', headers: STRICT_POLICY, intercept })}/any/folder/`;
const browser = await launchChromium();
const model = await load();
after(() => browser.close());

function onPage(name, fragment, drive, options) {
  test(name, async () => {
    const { page, problems } = await openPage(browser, `${site}#${fragment}`, options);
    await drive(page);
    assert.deepEqual(problems, []);
    await page.context().close();
  });
}

const settled = (page) => page.locator('.stack[aria-busy=false]').waitFor();
const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const scoreOf = (a, b) => model.similarity(a, b).toFixed(2);

function drop(page, name, content) {
  return page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0))], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    },
    [name, Buffer.from(content).toString('base64')],
  );
}

onPage(
  'Compare scores as you type, from the default model alone, and the link keeps the phrases',
  '',
  async (page) => {
    await shows(page, '#score', scoreOf('win battle', 'fight war'));
    await page.getByRole('textbox', { name: 'First phrase' }).fill('house boat');
    await page.getByRole('textbox', { name: 'Second phrase' }).fill('house boat');
    await page.getByRole('button', { name: /word order of the second/ }).press('Enter');
    await page.waitForURL(/b=boat\+house/);
    await page.reload();
    await shows(page, '#score', scoreOf('house boat', 'boat house'));
    await shows(page, '.tree', 'noun-noun');
    assert.ok(!requests.some((url) => /en-full|boat/.test(url)));
    await page.getByRole('button', { name: /Load the count spaces/ }).click();
    await shows(page, '.scores', 'window-multiply');
  },
);

onPage(
  'typed markup stays text, and corrections and unknown words are shown',
  `a=${encodeURIComponent('<img src=x> pasword')}&b=xj9000z`,
  async (page) => {
    await shows(page, '.hint', 'Read “pasword” as “password”');
    await shows(page, '.hint', '“xj9000z” is not in the model');
    await shows(page, 'pre', '<img src=x>');
    assert.equal(await page.locator('img').count(), 0);
  },
);

onPage(
  'Why shows inference filling an intersection',
  'view=why&a=small+house&b=little+cottage',
  async (page) => {
    await page.locator('.fill.inferred').first().waitFor();
    await shows(page, '.offset', 'offset by amod');
    await page.getByRole('slider').press('Home');
    await shows(page, 'pre', 'neighbors: 0');
    assert.equal(await page.locator('.fill.inferred').count(), 0);
    await page.getByRole('radio', { name: 'union' }).check();
    await shows(page, 'pre', 'apt-union');
    assert.ok((await page.locator('.fill').count()) > 5);
  },
);

onPage(
  'Neighbours has a column for each word and composition, and each entry leads on',
  'view=neighbors&phrase=hot+dog',
  async (page) => {
    await settled(page);
    assert.deepEqual(await page.locator('.many-columns h3').allTextContents(), [
      '“hot”',
      '“dog”',
      'Their sum',
      'The tensor’s',
      'The phrase’s own',
    ]);
    const link = page.locator('.many-columns .card').last().getByRole('link').first();
    const text = await link.textContent();
    assert.equal(text, model.neighbors('hot dog', { method: 'observed', limit: 8 })[0].text);
    await link.press('Enter');
    await shows(page, 'pre', `"${text}"`);
  },
);

onPage('Map zooms, and explores from the keyboard', 'view=map&map=red+wine,black+hole', async (page) => {
  await settled(page);
  const mark = page.locator('.mark:not(.seed)').first();
  const before = await mark.getAttribute('transform');
  await page.getByRole('button', { name: 'Zoom in' }).click();
  assert.notEqual(await mark.getAttribute('transform'), before);
  const text = await mark.textContent();
  await mark.press('Enter');
  await shows(page, '.mark.seed', text);
});

onPage('Your list searches 100,000 dropped lines, and saves CSV that is safe', 'view=list', async (page) => {
  await shows(page, '#duplicates', 'Cancel my subscription');
  await drop(page, 'list.txt', `\ufeff=refund money\r\n\r\n${mixedTexts(99_999, 1, 3).join('\r\n')}`);
  await shows(page, '#list-status', '100,000 lines, indexed');
  await shows(page, '#matches li', '=refund money');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: /Download the best/ }).click(),
  ]);
  assert.match(
    readFileSync(await download.path(), 'utf8'),
    /^\ufeffline,text,score\n1,'=refund money,0\.\d+\n/,
  );
  await drop(page, 'long.txt', 'a\n'.repeat(100_001));
  await shows(page, '#notice', 'the list has 100,001');
});

onPage('Your model is used in every view, and a bad file changes nothing', '', async (page) => {
  await drop(page, 'tiny.kenning', readFileSync(inRoot('tests/fixtures/format-1/tiny.kenning')));
  await shows(page, 'dl', 'tiny, from tiny.kenning');
  await drop(page, 'bad.kenning', 'not a model');
  await shows(page, '#notice', 'bad.kenning: this is not a Kenning file');
  await page.getByRole('link', { name: 'Compare' }).click();
  await shows(page, '.hint', '“battle” is not in the model');
});

test('a failed download shows a message, and can be tried again', async () => {
  broken = true;
  const { page } = await openPage(browser, site);
  await shows(page, '#notice', 'found an HTML page');
  broken = false;
  await page.getByRole('button', { name: 'Try again' }).click();
  await shows(page, '#score', scoreOf('win battle', 'fight war'));
});

for (const [colorScheme, width] of [
  ['light', 360],
  ['dark', 1280],
]) {
  onPage(
    `every view fits ${width} px and passes axe in ${colorScheme}`,
    '',
    async (page) => {
      await page.evaluate(axe.source);
      for (const name of ['Compare', 'Why', 'Neighbours', 'Map', 'Your list', 'Your model']) {
        await page.getByRole('navigation').getByRole('link', { name }).press('Enter');
        await shows(page, 'nav [aria-current]', name);
        await settled(page);
        await shows(page, '.hint', 'That took');
        const { violations } = await page.evaluate(() => globalThis.axe.run());
        assert.deepEqual(
          violations
            .filter(({ impact }) => ['serious', 'critical'].includes(impact))
            .map(({ id, nodes }) => `${name}: ${id} ${nodes[0].html}`),
          [],
        );
        assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width, name);
      }
    },
    { colorScheme, viewport: { width, height: 800 } },
  );
}
