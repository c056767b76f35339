import Link from '@docusaurus/Link';
import commands from '@site/docs/reference/registry.json';
import { useState, type ReactNode } from 'react';

import styles from './Registry.module.css';

type Command = (typeof commands)[number];

/** Each filter's label, its choices, and the choices that a command has. */
const filters: { label: string; choices: string[]; of: (command: Command) => string[] }[] = [
  {
    label: 'Capability',
    choices: [...new Set(commands.map((command) => command.capability))].sort(),
    of: (command) => [command.capability],
  },
  { label: 'Risk', choices: ['safe', 'write', 'dangerous'], of: (command) => command.risks },
  { label: 'Network', choices: ['local', 'network'], of: (command) => [command.network ? 'network' : 'local'] },
];

function Card({ command }: { command: Command }): ReactNode {
  const tags = [
    ...command.risks,
    ...(command.network ? ['network'] : []),
    ...(command.status === 'structured' ? [] : [command.status.replace('_', ' ')]),
    ...(command.platforms === 'all' ? [] : [command.platforms]),
  ];
  const example = command.examples.at(0);
  return (
    <li className={styles.card}>
      <div className={styles.title}>
        <Link to={`/reference/command-families#${command.name}`}>{command.name}</Link>
        {tags.map((tag) => (
          <span key={tag} className={styles.tag} data-tag={tag}>
            {tag}
          </span>
        ))}
      </div>
      <p>{command.description.split('`').map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}</p>
      {example && (
        <p className={styles.example}>
          {example.request && <q>{example.request}</q>} <code>{example.command}</code>
        </p>
      )}
    </li>
  );
}

/** The registry, from the data that `cargo build` writes. */
export default function Registry(): ReactNode {
  const [text, setText] = useState('');
  const [chosen, setChosen] = useState<Record<string, string>>({});
  const shown = commands.filter(
    (command) =>
      `${command.name} ${command.description}`.toLowerCase().includes(text.trim().toLowerCase()) &&
      filters.every(({ label, of }) => !chosen[label] || of(command).includes(chosen[label])),
  );
  return (
    <>
      <div className={styles.filters}>
        <label>
          Name or purpose
          <input type="search" value={text} onChange={(event) => setText(event.target.value)} />
        </label>
        {filters.map(({ label, choices }) => (
          <label key={label}>
            {label}
            <select
              value={chosen[label] ?? ''}
              onChange={(event) => setChosen({ ...chosen, [label]: event.target.value })}
            >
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
    </>
  );
}
