import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';

import type { Plugin } from '@docusaurus/types';
import { load } from 'cheerio';

import { SECTIONS_FILE, type Section } from '../src/search/section.ts';

const HEADINGS = 'header, h1, h2, h3';

function sectionsOf(route: string, html: string): Section[] {
  const $ = load(html);
  const article = $('.markdown');
  article.find('[data-unsearched]').remove();
  // Words that only a tag parts would run together.
  article.find('br').replaceWith(' ');
  article.find('td, th, p, li, pre').append(' ');
  const tidy = (text: string): string => text.replace(/[\s\u200b]+/g, ' ').trim();
  const page = tidy(article.find('h1').text());
  const headings = article.children(HEADINGS).toArray();
  return headings.map((heading) => {
    const [anchor, body] = [$(heading).attr('id'), $(heading).nextUntil(HEADINGS)];
    return {
      url: anchor ? `${route}#${anchor}` : route,
      page,
      heading: tidy($(heading).text()),
      defines: Array.from(body.find('td:first-child code'), (code) => $(code).text()).join(' '),
      tables: tidy(body.filter('table').find('tbody').text()),
      prose: tidy(body.not('table').text()),
    };
  });
}

/** Writes the text of each section of the built pages, for the search bar to index. */
export default function searchSections(): Plugin {
  return {
    name: 'search-sections',
    async postBuild({ outDir, baseUrl, routesPaths }) {
      const routes = routesPaths.filter((route) => !route.endsWith('.html')).sort();
      const pages = routes.map(async (route) => {
        const file = path.join(outDir, route.slice(baseUrl.length), 'index.html');
        return sectionsOf(route, await readFile(file, 'utf8'));
      });
      await writeFile(path.join(outDir, SECTIONS_FILE), JSON.stringify((await Promise.all(pages)).flat()));
    },
  };
}
