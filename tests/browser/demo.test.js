import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import axe from 'axe-core';
import { load } from 'kenning';

import { assertInView, drop, follow, onPage, PHONE, press, server, settled, shows } from '../support/demo.js';
import { inRoot, kenning, temporaryFolder } from '../support/paths.js';
import { mixedTexts } from '../support/texts.js';

const model = await load();
const scoreOf = (a, b) => model.similarity(a, b).toFixed(2);
const box = (page, name) => page.getByRole('textbox', { name });

onPage(
  'it opens on a search that letters alone cannot do, with counts and the rest',
  '',
  async (page) => {
    await shows(page, '.ours .hit', 'fearful face');
    await assertInView(page, '.ours .hit');
    await shows(page, '.letters', '0 results');
    const count = Number.parseInt(await page.locator('.ours [role=status]').textContent());
    while (await page.locator('.ours .more').isVisible()) await press(page, 'Show more');
    assert.equal(await page.locator('.ours .hit').count(), count);
    await box(page, /Search/).fill('pizz');
    await shows(page, '.ours mark', 'pizza');
    assert.ok(!server.requests.some((url) => /en-full|pizz/.test(url)));
  },
  PHONE,
);

onPage(
  'Compare explains the very score that it shows, in view, and the link keeps the phrases',
  'view=compare',
  async (page) => {
    const sentence = 'the dog saw the other dog in the park';
    for (const [a, b] of [
      [sentence, sentence],
      ['running shoes', 'sneakers'],
    ]) {
      await box(page, 'First phrase').fill(a);
      await box(page, 'Second phrase').fill(b);
      await shows(page, '.score-value', scoreOf(a, b));
      await shows(page, 'h2', `adding up to ${scoreOf(a, b)}`);
      assert.equal((await page.locator('.words').first().locator('.word').allTextContents()).join(' '), a);
      await assertInView(page, '.score-value');
    }
    await page.waitForURL(/b=sneakers/);
    await page.reload();
    await shows(page, '.score-value', scoreOf('running shoes', 'sneakers'));
  },
  PHONE,
);

const texts = mixedTexts(3000);
const justUnder = texts.find(
  (text) => scoreOf(text, `${text} clean`) === '0.85' && model.similarity(text, `${text} clean`) < 0.85,
);
onPage(
  'a score is read in the band of the figure that is shown',
  `view=compare&${new URLSearchParams({ a: justUnder, b: `${justUnder} clean` })}`,
  (page) => shows(page, '.headline', /0\.85\s*Nearly the same/),
);

onPage(
  'typed markup stays text, and corrected and unknown words are named',
  `view=compare&a=${encodeURIComponent('<img src=x> pasword')}&b=blorptastic&phrase=blorptastic&map=fnord,blorptastic`,
  async (page) => {
    await shows(page, '.note', '“pasword” was read as “password”');
    await shows(page, 'pre', '<img src=x>');
    assert.equal(await page.locator('main img').count(), 0);
    await follow(page, 'The papers');
    await follow(page, 'Neighbours');
    await shows(page, '.note', '“blorptastic” is not in the model');
    assert.equal(await page.locator('.row').count(), 0);
    await follow(page, 'Map');
    await shows(page, '.note', '“fnord” was read as “ford”');
  },
);

onPage('Back undoes an example, and gives back what was typed', 'view=compare', async (page) => {
  await box(page, 'First phrase').fill('my own words');
  await press(page, /not good/);
  await shows(page, '.score-value', scoreOf('not good', 'bad'));
  await page.goBack();
  await shows(page, '.score-value', scoreOf('my own words', 'affordable room'));
});

onPage(
  'the tree glosses each label, and inference fills an empty intersection',
  'view=tree',
  async (page) => {
    await settled(page);
    const labels = new Set(await page.locator('.arc text').allTextContents());
    assert.deepEqual(labels, new Set(await page.locator('dt').allTextContents()));
    assert.ok(labels.has('kind of'));
    await follow(page, 'Inference');
    await shows(page, '.card:has-text("Without inference")', '0 shared contexts');
    await shows(page, '.card:has-text("Borrowing from 30")', 'inferred from');
    await page.getByRole('checkbox').check();
    await shows(page, 'pre', 'apt-union');
  },
);

onPage(
  'a failed download of the large model is shown in view, and tried again',
  'view=methods',
  async (page) => {
    server.broken = /en-full/;
    await press(page, /Load the large model/);
    await shows(page, '.failure', 'The model could not be downloaded');
    await assertInView(page, '.failure');
    server.broken = undefined;
    await press(page, 'Try again');
    await shows(page, '.row', 'window-multiply');
  },
  PHONE,
);

onPage(
  'Neighbours agrees with Compare, and one that is followed comes into view',
  'view=neighbors&phrase=not+happy',
  async (page) => {
    await settled(page);
    const first = page.locator('.row').first();
    const text = await first.getByRole('link').textContent();
    assert.ok(
      Math.abs(model.similarity('not happy', text) - (await first.locator('.figure').textContent())) < 0.011,
    );
    await page.locator('.row a').last().click();
    await settled(page);
    await assertInView(page, '.row');
  },
  PHONE,
);

const PHRASES = 'cat,red wine,tax,phone call,headache,train ticket,violin,a rainy afternoon';
onPage(
  'the map labels every phrase apart, zooms to its points, and can go back',
  `view=map&map=${PHRASES}`,
  async (page) => {
    await page.locator('.mark[transform]').first().waitFor();
    assert.equal((await page.locator('.seed').allTextContents()).join(), PHRASES);
    const inPicture = () =>
      page.locator('.scatter').evaluate((picture) => {
        const frame = picture.getBoundingClientRect();
        return [...picture.children]
          .map((mark) => mark.getBoundingClientRect().toJSON())
          .filter(
            ({ left, right, top, bottom }) =>
              left >= frame.left && right <= frame.right && top >= frame.top && bottom <= frame.bottom,
          );
      });
    const boxes = await inPicture();
    assert.equal(boxes.length, await page.locator('.mark').count());
    const overlaps = (a, b) =>
      a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    assert.ok(!boxes.some((a) => boxes.some((b) => overlaps(a, b))));
    for (let i = 0; i < 3; i++) await press(page, 'Zoom in');
    const zoomed = (await inPicture()).length;
    assert.ok(zoomed > 0 && zoomed < boxes.length);
    const mark = page.locator('.mark:not(.seed)').first();
    const text = await mark.textContent();
    await mark.press('Enter');
    await shows(page, '.seed', text);
    await page.goBack();
    assert.equal(await box(page, /Phrases/).inputValue(), PHRASES);
  },
  PHONE,
);

onPage(
  'an adapted model serves every view, even after its file changes, and a bad file changes nothing',
  'view=model',
  async (page) => {
    const file = join(temporaryFolder(), 'mine.kenning');
    kenning(['build', '--base', 'en', '--keep', 'blorptastic', '-o', file]);
    await page.locator('input[type=file]').setInputFiles(file);
    await shows(page, 'dl', 'custom, from mine.kenning');
    writeFileSync(file, 'rebuilt');
    await drop(page, 'bad.kenning', 'not a model');
    await shows(page, '#notice', 'bad.kenning was not used: this is not a Kenning file');
    for (const [name, used] of [
      ['Search', 'custom'],
      ['Compare', 'custom'],
      ['The papers', 'custom'],
      ['Inference', 'en-full'],
    ]) {
      await follow(page, name);
      await shows(page, '.hint', `The model “${used}”`);
    }
    await drop(page, 'long.txt', mixedTexts(3000).join('\n'));
    await shows(page, '.count', '3,000 rows');
    await settled(page);
    await shows(page, '.hint', 'The model “custom”');
    await drop(page, 'mini.kenning', readFileSync(inRoot('models/en-mini.kenning')));
    await shows(page, '#own-model', 'mini.kenning');
    await follow(page, 'The papers');
    await shows(page, '.hint', 'The model “en” took');
  },
);

const PLACES = ['search', 'compare', 'tree', 'methods', 'inference', 'neighbors', 'map', 'model'].concat(
  ['search', 'duplicates', 'themes', 'match', 'label'].map((job) => `list&job=${job}`),
);
for (const [colorScheme, width] of [
  ['light', 360],
  ['dark', 1280],
]) {
  onPage(
    `every view fits ${width} px and passes axe in ${colorScheme}`,
    'view=model',
    async (page) => {
      await page.evaluate(axe.source);
      for (const place of PLACES) {
        await page.evaluate(
          (place) =>
            new Promise(
              (done) => (addEventListener('hashchange', done), (location.hash = `view=${place}`)),
            ).then(() => 0),
          place,
        );
        await settled(page);
        assert.equal(await page.locator('.failure').count(), 0, place);
        const { violations } = await page.evaluate(() => globalThis.axe.run());
        const grave = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
        assert.deepEqual(
          grave.map(({ id, nodes }) => `${place}: ${id} ${nodes[0].html}`),
          [],
        );
        assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width, place);
      }
    },
    { colorScheme, viewport: { width, height: 800 } },
  );
}
