// The site as a host builds it: under a path, and with an address for the source.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { after, test } from 'node:test';

import { openSite, WEBSITE } from './site.mjs';

const folder = mkdtempSync(path.join(tmpdir(), 'oterminus-hosted-'));
after(() => rmSync(folder, { recursive: true, force: true }));

function build(repository) {
  const env = { ...process.env, SITE_REPOSITORY: repository, SITE_BASE: '/manual/' };
  const words = ['run', 'build', '--', '--out-dir', path.join(folder, 'manual')];
  return spawnSync('npm', words, { cwd: WEBSITE, env, encoding: 'utf8' });
}

test('an address that a shell would act on stops the build', () => {
  const { status, stderr } = build('https://example.com/a.git; echo');
  assert.notEqual(status, 0);
  assert.match(stderr, /SITE_REPOSITORY must be/);
});

test("Install gives the host's address, and the picture and the search are found", async (t) => {
  const { status, stderr } = build('git@example.com:tools/terminal.git');
  assert.equal(status, 0, stderr);
  const site = await openSite(folder);
  t.after(site.close);

  await site.visit('/manual/install');
  const copied = await site.copy(site.page.locator('div.language-bash').first());
  assert.equal(copied, 'git clone git@example.com:tools/terminal.git oterminus\ncd oterminus');
  assert.doesNotMatch(await site.page.locator('.markdown').innerText(), /no public address/);

  await site.visit('/manual/');
  assert.ok(await site.page.locator('.markdown img').evaluate((image) => image.naturalWidth));
  assert.match(await (await site.search('--yes')).first().getAttribute('href'), /^\/manual\/scripting#/);
});
