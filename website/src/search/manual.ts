import type { Section } from './section';
import { indexOf, termsOf, WORD } from './words';

/** A section that was found, with the text around its first match. */
export interface Hit {
  section: Section;
  before: string;
  match: string;
  after: string;
}

/** Gives the best hits for a query. */
export type Search = (query: string) => Hit[];

const MOST_HITS = 12;
const [CHARACTERS_BEFORE, CHARACTERS_AFTER] = [30, 110];

function firstMatch(text: string, terms: string[]): RegExpExecArray | undefined {
  return Array.from(text.matchAll(WORD)).find(([word]) => termsOf(word).some((term) => terms.includes(term)));
}

function excerpt(section: Section, terms: string[]): Hit {
  const { defines, tables, prose } = section;
  // What a table defines is best shown by its row.
  const text = (firstMatch(defines, terms) ? [tables, prose] : [prose, tables]).join(' ').trim();
  const found = firstMatch(text, terms);
  const [start, match] = [found?.index ?? 0, found?.[0] ?? ''];
  const end = start + match.length;
  const before = text.slice(Math.max(0, start - CHARACTERS_BEFORE), start);
  const after = text.slice(end, end + CHARACTERS_AFTER);
  return {
    section,
    before: start > CHARACTERS_BEFORE ? before.replace(/^\S*/, '…') : before,
    match,
    after: end + CHARACTERS_AFTER < text.length ? after.replace(/\S*$/, '…') : after,
  };
}

/** Fetches the manual's sections, and indexes them. */
export async function loadSearch(address: string): Promise<Search> {
  const sections: Section[] = await (await fetch(address)).json();
  const byUrl = new Map(sections.map((section) => [section.url, section]));
  const index = indexOf(sections, 'url', { heading: 6, defines: 3, page: 1, tables: 1, prose: 1 });
  return (query) =>
    index
      .search(query)
      .slice(0, MOST_HITS)
      .map(({ id, terms }) => excerpt(byUrl.get(id)!, terms));
}
