import Link from '@docusaurus/Link';
import type { ReactNode } from 'react';

import type { Command } from './commands';
import styles from './styles.module.css';

/** Each tag's kind, which gives it its colour, and its text. */
function tagsOf(command: Command): [string, string][] {
  const flags: string[] = command.dangerous_with;
  const condition = flags.length > 0 ? ` with ${flags.join(' or ')}` : '';
  const plain = [
    command.network && 'network',
    command.status !== 'structured' && command.status.replace('_', ' '),
    command.status === 'structured' && !command.direct && 'English only',
    command.platforms !== 'all' && command.platforms,
  ].filter((tag) => tag !== false);
  return [...command.risks, ...plain].map((tag) => [tag, tag === 'dangerous' ? tag + condition : tag]);
}

export default function Card({ command }: { command: Command }): ReactNode {
  const example = command.examples.at(0);
  return (
    <li className={styles.card}>
      <div className={styles.title}>
        <Link to={`/reference/command-families#${command.anchor}`}>{command.name}</Link>
        {tagsOf(command).map(([kind, text]) => (
          <span key={kind} className={styles.tag} data-tag={kind}>
            {text}
          </span>
        ))}
      </div>
      <p>{command.description.split('`').map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}</p>
      {example && (
        <p className={styles.example}>
          {example.request && <q>{example.request}</q>} {command.direct && <code>{example.command}</code>}
        </p>
      )}
    </li>
  );
}
