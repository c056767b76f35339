/** Where a build leaves its sections, from the site's root. */
export const SECTIONS_FILE = 'sections.json';

/** One heading of the manual and what stands under it, as plain text. */
export interface Section {
  url: string;
  page: string;
  heading: string;
  /** The code in its tables' first columns: the options and settings that it explains. */
  defines: string;
  tables: string;
  prose: string;
}
