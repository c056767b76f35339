// Copying from the manual, and searching it.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { openSite } from './site.mjs';

const site = await openSite();
const { page } = site;
after(site.close);

const block = (language, text) => page.locator(`div.language-${language}`, { hasText: text }).first();

test('Copy takes the typed lines, without their prompts or their output', async () => {
  await site.visit('/getting-started');
  assert.equal(await site.copy(block('console', 'called photos')), 'oterminus make a folder called photos');

  await site.visit('/what-you-can-ask');
  const withOutput = block('console', '| move --to docs');
  const typed = (await withOutput.locator('.token-line').allInnerTexts()).filter((line) => line.startsWith('$ '));
  assert.ok(typed.length > 1);
  assert.deepEqual((await site.copy(withOutput)).split('\n'), typed.map((line) => line.slice(2).trim()));
});

test('a line that is selected by hand has no prompt', async () => {
  await site.visit('/getting-started');
  await block('console', 'called photos').locator('code').selectText();
  await page.keyboard.press('ControlOrMeta+C');
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(copied.trim(), 'oterminus make a folder called photos');
});

test('Copy leaves out comments, and a preview has no button', async () => {
  await site.visit('/getting-started');
  assert.match(await site.copy(block('bash', '# all that can be run')), /^oterminus commands\noterminus help tar\n[^#]+$/);
  const preview = block('text', '$ mkdir photos');
  await preview.waitFor();
  assert.equal(await preview.getByRole('button', { name: 'Copy code' }).count(), 0);
});

test('an option, a flag or a setting leads first to where it is explained', async () => {
  await site.visit('/');
  for (const [query, place] of [
    ['--yes', /^\/scripting#/],
    ['--explain', /^\/scripting#/],
    ['--dry-run', /^\/scripting#/],
    ['--if-taken', /^\/reference\/command-families#/],
    ['OTERMINUS_ALLOWED_ROOTS', /^\/reference\/settings/],
  ]) {
    const first = (await site.search(query)).first();
    assert.match(await first.getAttribute('href'), place, query);
    assert.equal(await first.locator('mark').innerText(), query);
  }
});

test('a search can be made with keys alone, and says when it finds nothing', async () => {
  await site.visit('/');
  await page.keyboard.press('Control+k');
  await page.getByLabel('Search the manual').fill('<img src=x> xylophone');
  await page.getByText('None found.').waitFor();
  assert.match(await (await site.search('--yes')).first().innerText(), /--yes Answers the/);
  await page.keyboard.press('Enter');
  await page.waitForURL(/\/scripting#/);
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.getByRole('cell', { name: '--yes' }).first().waitFor();
});

test('Install says plainly that there is no address', async () => {
  await site.visit('/install');
  assert.match(await page.locator('.markdown').innerText(), /OTerminus has no public address/);
});
