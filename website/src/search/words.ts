import MiniSearch from 'minisearch';
import { stemmer } from 'stemmer';

/** A word keeps its dashes and underscores, so that `--yes` is not "yes". */
export const WORD = /-{0,2}[\p{L}\p{N}][\p{L}\p{N}_-]*/gu;

const stem = (word: string): string => (/^[a-z]+$/.test(word) ? stemmer(word) : word);

/** What finds a word: `--dry-run` is found by itself, by "dry-run", and by "dry" or "run". */
export function termsOf(written: string): string[] {
  const word = written.toLowerCase();
  const forms = [word, word.replace(/^-+/, ''), ...word.split(/[-_]/).filter(Boolean)];
  return Array.from(new Set([...forms, ...forms.map(stem)]));
}

/**
 * An index of the fields that `weights` names. A hit has every word of the query, the last of which
 * may be unfinished.
 */
export function indexOf<T>(items: T[], idField: keyof T & string, weights: Record<string, number>): MiniSearch<T> {
  const index = new MiniSearch<T>({
    idField,
    fields: Object.keys(weights),
    tokenize: (text) => text.match(WORD) ?? [],
    processTerm: termsOf,
    searchOptions: {
      boost: weights,
      combineWith: 'AND',
      prefix: (_, at, terms) => at === terms.length - 1,
      processTerm: (word) => stem(word.toLowerCase()),
    },
  });
  index.addAll(items);
  return index;
}
