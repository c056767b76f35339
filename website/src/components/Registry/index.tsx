import { useHistory } from '@docusaurus/router';
import { useHistorySelector } from '@docusaurus/theme-common';
import type { ReactNode } from 'react';

import Card from './Card';
import { commands, find, type Command } from './commands';
import styles from './styles.module.css';

/** Each filter's key in the address, its label, its choices, and the choices that a command has. */
const filters: { key: string; label: string; choices: string[]; of: (command: Command) => string[] }[] = [
  {
    key: 'capability',
    label: 'Capability',
    choices: Array.from(new Set(commands.flatMap((command) => command.capabilities))).sort(),
    of: (command) => command.capabilities,
  },
  { key: 'risk', label: 'Risk', choices: ['safe', 'write', 'dangerous'], of: (command) => command.risks },
  {
    key: 'network',
    label: 'Network',
    choices: ['local', 'network'],
    of: (command) => [command.network ? 'network' : 'local'],
  },
];

/** The choices live in the address, so that they outlast Back and a reload, and can be linked to. */
function useChoices(): [URLSearchParams, (key: string, value: string) => void] {
  const history = useHistory();
  const search = useHistorySelector(({ location }) => location.search);
  const choose = (key: string, value: string): void => {
    const next = new URLSearchParams(search);
    if (value) next.set(key, value);
    else next.delete(key);
    history.replace({ search: next.toString() });
  };
  return [new URLSearchParams(search), choose];
}

/** Every command, with a search and filters. */
export default function Registry(): ReactNode {
  const [choices, choose] = useChoices();
  const query = choices.get('q') ?? '';
  const chosen = filters.map((filter) => {
    return { ...filter, value: filter.choices.find((choice) => choice === choices.get(filter.key)) ?? '' };
  });
  const shown = find(query).filter((command) => chosen.every(({ of, value }) => !value || of(command).includes(value)));
  return (
    <div data-unsearched>
      <div className={styles.filters}>
        <label>
          Name or purpose
          <input type="search" autoCapitalize="off" value={query} onChange={(event) => choose('q', event.target.value)} />
        </label>
        {chosen.map(({ key, label, choices, value }) => (
          <label key={key}>
            {label}
            <select value={value} onChange={(event) => choose(key, event.target.value)}>
              <option value="">any</option>
              {choices.map((choice) => (
                <option key={choice}>{choice}</option>
              ))}
            </select>
          </label>
        ))}
      </div>
      <p role="status">
        {shown.length} of {commands.length} commands
      </p>
      <ul className={styles.cards}>
        {shown.map((command) => (
          <Card key={command.name} command={command} />
        ))}
      </ul>
    </div>
  );
}
