// What must hold of every page.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import axe from 'axe-core';

import { openSite } from './site.mjs';

const site = await openSite();
const { page } = site;
after(site.close);

const [PHONE, TABLET, LAPTOP] = [360, 768, 1280];

/** What reaches past the article's edge. A code block may scroll within itself. */
function overflowing() {
  const edge = document.querySelector('.markdown').getBoundingClientRect().right + 1;
  const parts = [...document.querySelectorAll('.markdown :is(table, th, td, img, pre, li, p, :not(pre) > code)')];
  const wide = parts.filter((part) => part.getBoundingClientRect().right > edge).map((part) => part.textContent.slice(0, 80));
  const { scrollWidth, clientWidth } = document.documentElement;
  return [...(scrollWidth > clientWidth ? ['the page'] : []), ...wide.slice(0, 1)];
}

/** The size of the smallest letters in each picture, as it is shown. */
function letterSizes() {
  const sizes = [...document.querySelectorAll('.markdown img')].map(async (image) => {
    image.loading = 'eager';
    await image.decode();
    const source = await (await fetch(image.currentSrc)).text();
    const declared = [...source.matchAll(/font-size="(\d+)"/g)].map(([, size]) => Number(size));
    return (Math.min(...declared) * image.width) / image.naturalWidth;
  });
  return Promise.all(sizes);
}

/** Text with a contrast under 4.5. To be quick, only the first part of each look is measured. */
async function faintText() {
  const look = (part) => (part ? `${look(part.parentElement)} ${part.tagName}.${part.className}${part.dataset.tag}` : '');
  const hasText = (part) => [...part.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && /\w/.test(node.data));
  const parts = [...document.querySelectorAll('.markdown *')].filter(hasText).reverse();
  const sample = [...new Map(parts.map((part) => [look(part), part])).values()];
  const { violations, passes } = await axe.run(sample, { runOnly: ['color-contrast'] });
  if (passes.length === 0) return ['nothing was measured'];
  return violations.flatMap(({ nodes }) => nodes.map((node) => `${node.html}: ${node.any[0].message}`));
}

test('there are pages to look at', () => assert.ok(site.routes.length > 20));

for (const route of site.routes) {
  test(`${route} fits each screen, can be read, and has sound links`, async () => {
    await page.setViewportSize({ width: PHONE, height: 800 });
    await site.visit(route);
    for (const size of await page.evaluate(letterSizes)) assert.ok(size >= 10, `a picture has letters of ${size}px`);
    for (const width of [PHONE, TABLET, LAPTOP]) {
      await page.setViewportSize({ width, height: 800 });
      assert.deepEqual(await page.evaluate(overflowing), [], `at ${width}px`);
    }

    const links = await page.locator('.markdown a').evaluateAll((all) => all.map((link) => decodeURI(link.href)));
    assert.deepEqual(links.filter((link) => /["“”]/.test(link) || link.includes('example.com')), []);

    await page.evaluate(axe.source);
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
      assert.deepEqual(await page.evaluate(faintText), [], colorScheme);
    }
  });
}
