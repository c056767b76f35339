import type { Element, Root } from 'hast';
import { visit } from 'unist-util-visit';

const MOST_COLUMNS = 3;
const LONG_WORD = /\S{25}/;

function descendants(parent: Element, tag: string): Element[] {
  const found: Element[] = [];
  visit(parent, { type: 'element', tagName: tag }, (node) => void found.push(node as Element));
  return found;
}

function textOf(element: Element): string {
  let text = '';
  visit(element, 'text', (node) => void (text += node.value));
  return text;
}

/**
 * A rehype plugin that notes what `tables.css` needs to fit a table to the screen: whether it has many
 * columns, each cell's heading, and which cells hold a word so long that it may have to break.
 */
export default function labelledCells(): (page: Root) => void {
  return (page) =>
    visit(page, 'element', (table) => {
      if (table.tagName !== 'table') return;
      const headings = descendants(table, 'th').map(textOf);
      if (headings.length > MOST_COLUMNS) table.properties.dataCrowded = '';
      for (const row of descendants(table, 'tr')) {
        descendants(row, 'td').forEach((cell, at) => {
          cell.properties.dataLabel = headings[at];
          if (LONG_WORD.test(textOf(cell))) cell.properties.dataLong = '';
        });
      }
    });
}
