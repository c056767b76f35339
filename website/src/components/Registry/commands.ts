import registry from '@site/docs/reference/registry.json';
import { indexOf } from '@site/src/search/words';

/** One entry of the data that `cargo build` writes. */
export type Command = (typeof registry)[number];

export const commands: Command[] = registry;

const byName = new Map(commands.map((command) => [command.name, command]));

const index = indexOf(
  commands.map(({ name, description, synonyms, examples, capabilities, words }) => ({
    name,
    purpose: [description, ...synonyms].join(' '),
    requests: examples.map((example) => example.request).join(' '),
    words: [...capabilities, ...words].join(' '),
  })),
  'name',
  { name: 12, purpose: 4, requests: 2, words: 1 },
);

/** The commands that these words find, the best first. No words find them all. */
export function find(query: string): Command[] {
  return query.trim() ? index.search(query).map(({ id }) => byName.get(id)!) : commands;
}
