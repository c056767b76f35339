// The list of commands, and the generated pages.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';

import { openSite, WEBSITE } from './site.mjs';

const site = await openSite();
const { page } = site;
after(site.close);

const registry = JSON.parse(readFileSync(`${WEBSITE}/docs/reference/registry.json`, 'utf8'));
const [box, cards] = [page.getByRole('searchbox'), page.locator('.markdown li')];
const filter = (name) => page.getByRole('combobox', { name });
const shown = () => cards.getByRole('link').allInnerTexts();
const card = (name) => cards.filter({ has: page.getByRole('link', { name, exact: true }) });

test('everyday words find the commands for them, near the top', async () => {
  await site.visit('/reference/commands');
  for (const [query, wanted] of Object.entries({
    delete: ['trash', 'rm', 'rmdir'],
    search: ['grep', 'find'],
    disk: ['df', 'du', 'space'],
    permissions: ['chmod'],
    'disk space': ['df'],
    '--older': ['files'],
  })) {
    await box.fill(query);
    const found = (await shown()).slice(0, 8);
    assert.deepEqual(wanted.filter((name) => !found.includes(name)), [], `${query} finds ${found}`);
  }
});

test('the filters outlast Back and a reload', async () => {
  await site.visit('/reference/commands');
  await box.pressSequentially('delete files');
  await filter('Risk').selectOption('write');
  const before = await shown();
  assert.ok(before.includes('trash') && !before.includes('rm'), `${before}`);
  await card('trash').getByRole('link').click();
  await page.locator('h3', { hasText: /^trash/ }).waitFor();
  for (const comeBack of [() => page.goBack(), () => page.reload()]) {
    await comeBack();
    await page.getByText(`${before.length} of ${registry.length} commands`).waitFor();
    assert.deepEqual([await box.inputValue(), await filter('Risk').inputValue()], ['delete files', 'write']);
    assert.deepEqual(await shown(), before);
  }
});

test('a command that a flag makes dangerous is listed as such, with the flag', async () => {
  await site.visit('/reference/commands');
  await filter('Risk').selectOption('dangerous');
  assert.match(await card('chmod').innerText(), /dangerous with -R/);
  assert.match(await card('kill').innerText(), /dangerous with -KILL/);
  assert.equal(await card('ls').count(), 0);
});

test('a command is found under each of its capabilities', async () => {
  await site.visit('/reference/commands');
  for (const capability of ['Git changes', 'Git inspection']) {
    await filter('Capability').selectOption(capability);
    assert.deepEqual(await shown(), ['git']);
  }
});

test('no page offers a line that cannot be typed', async () => {
  const examples = registry.filter((command) => !command.direct).flatMap((command) => command.examples);
  assert.ok(examples.length > 0);
  for (const route of ['/reference/commands', '/reference/command-families']) {
    await site.visit(route);
    const text = await page.locator('.markdown').textContent();
    for (const { request, command } of examples) assert.ok(text.includes(request) && !text.includes(command), command);
  }
});

test("each command's link leads to its own heading", async () => {
  const linksOn = async (route, selector) => {
    await site.visit(route);
    return page.locator(selector).evaluateAll((all) => all.map((link) => [link.textContent, link.hash.slice(1)]));
  };
  const listed = await linksOn('/reference/commands', '.markdown li a');
  const mapped = await linksOn('/reference/capability-map', '.markdown a[href*="command-families#"]');
  await site.visit('/reference/command-families');
  const read = (all) => all.map((heading) => [heading.id, heading.firstChild.textContent]);
  const headings = new Map(await page.locator('.markdown h3').evaluateAll(read));
  const names = registry.map((command) => command.name);
  for (const links of [listed, mapped]) {
    assert.deepEqual(new Set(links.map(([name]) => name)), new Set(names));
    assert.deepEqual(links.filter(([name, anchor]) => headings.get(anchor) !== name), []);
  }
});

test("an example's address is shown whole, and is no link", async () => {
  await site.visit('/reference/command-families');
  const example = page.locator('li', { hasText: 'curl -I https://example.com' });
  assert.match(await example.innerText(), /headers of https:\/\/example\.com or/);
  assert.equal(await example.getByRole('link').count(), 0);
});

test('the map has a legend, and a note stands beside its command', async () => {
  await site.visit('/reference/capability-map');
  await page.getByRole('heading', { name: 'Legend' }).waitFor();
  const note = page.getByRole('row', { name: /pass through/ });
  assert.deepEqual(await note.getByRole('link').allInnerTexts(), ['ls']);
});
