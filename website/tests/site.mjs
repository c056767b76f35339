// A built site on loopback, and Chromium to look at it.

import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

import { chromium } from 'playwright-core';
import serve from 'serve-handler';

export const WEBSITE = fileURLToPath(new URL('..', import.meta.url));

function findChromium() {
  const folders = process.env.PATH.split(path.delimiter);
  const candidates = ['chromium', 'chromium-browser'].flatMap((name) => folders.map((it) => path.join(it, name)));
  const found = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!found) throw new Error('Install Chromium, or set CHROMIUM to its path.');
  return found;
}

export async function openSite(folder = path.join(WEBSITE, 'build')) {
  if (!existsSync(folder)) throw new Error('Run `npm run build` first.');
  const home = mkdtempSync(path.join(tmpdir(), 'oterminus-site-'));
  const browser = await chromium.launch({
    executablePath: findChromium(),
    env: { HOME: home, PATH: process.env.PATH },
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const server = createServer((request, response) => serve(request, response, { public: folder }));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const context = await browser.newContext({
    permissions: ['clipboard-read', 'clipboard-write'],
    reducedMotion: 'reduce',
  });
  const page = await context.newPage();
  const files = readdirSync(folder, { recursive: true }).filter((file) => path.basename(file) === 'index.html');
  const hydrated = () => page.locator('html[data-has-hydrated=true]').waitFor();
  return {
    page,
    hydrated,
    routes: files.map((file) => path.dirname(`/${file}`)).sort(),
    async visit(route) {
      await page.goto(origin + route);
      await hydrated();
    },
    /** Presses a code block's button, and gives what reached the clipboard. */
    async copy(block) {
      await page.evaluate(() => navigator.clipboard.writeText(''));
      await block.getByRole('button', { name: 'Copy code' }).click();
      const read = () => page.evaluate(() => navigator.clipboard.readText());
      for (let tries = 0; tries < 100 && !(await read()); tries++);
      return read();
    },
    /** Types into the navbar's search, and gives the hits' links once there are some. */
    async search(query) {
      if (!(await page.getByRole('dialog').count())) await page.getByRole('button', { name: 'Search' }).click();
      await page.getByLabel('Search the manual').fill(query);
      const hits = page.getByRole('dialog').getByRole('link');
      await hits.first().waitFor();
      return hits;
    },
    async close() {
      await browser.close();
      server.close();
      rmSync(home, { recursive: true, force: true });
    },
  };
}
