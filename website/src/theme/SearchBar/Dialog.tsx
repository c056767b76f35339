import Link from '@docusaurus/Link';
import useBaseUrl from '@docusaurus/useBaseUrl';
import { loadSearch, type Search } from '@site/src/search/manual';
import { SECTIONS_FILE } from '@site/src/search/section';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';

import styles from './styles.module.css';

/** Kept from one opening to the next. */
let loaded: Search | undefined;

function useSearch(): Search | 'loading' | 'missing' {
  const address = useBaseUrl(SECTIONS_FILE);
  const [search, setSearch] = useState<Search | 'loading' | 'missing'>(() => loaded ?? 'loading');
  useEffect(() => {
    if (loaded) return;
    loadSearch(address).then(
      (ready) => setSearch(() => (loaded = ready)),
      () => setSearch('missing'),
    );
  }, [address]);
  return search;
}

/** The arrows go through the box and the hits, and Enter in the box follows the first hit. */
function steer(event: KeyboardEvent<HTMLDialogElement>): void {
  const stops = Array.from(event.currentTarget.querySelectorAll<HTMLElement>('input, a'));
  const at = stops.indexOf(event.target as HTMLElement);
  if (event.key === 'ArrowDown') stops[at + 1]?.focus();
  else if (event.key === 'ArrowUp') stops[at - 1]?.focus();
  else if (event.key === 'Enter' && at === 0) stops[1]?.click();
  else return;
  event.preventDefault();
}

/** A box for a query, and the sections that it finds. */
export default function Dialog({ onClose }: { onClose: () => void }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [query, setQuery] = useState('');
  const search = useSearch();
  useEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();
  const hits = typeof search === 'function' ? search(query) : [];
  return (
    <dialog
      ref={dialog}
      className={styles.dialog}
      aria-label="Search"
      onClose={onClose}
      onKeyDown={steer}
      onClick={(event) => event.target === dialog.current && close()}
    >
      <div className={styles.box}>
        <input
          aria-label="Search the manual"
          placeholder="A word, an option or a setting"
          autoCapitalize="off"
          spellCheck={false}
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
        <button type="button" className="clean-btn" onClick={close}>
          Close
        </button>
      </div>
      <p role="status" className={styles.status}>
        {search === 'loading' && 'Loading…'}
        {search === 'missing' && 'The index could not be loaded. Only a built site has one.'}
        {typeof search === 'function' && query.trim() && hits.length === 0 && 'None found.'}
      </p>
      <ul className={styles.hits}>
        {hits.map(({ section: { url, page, heading }, before, match, after }) => (
          <li key={url}>
            <Link to={url} onClick={close}>
              <strong>{heading === page ? page : `${page} › ${heading}`}</strong>
              {before}
              {match && <mark>{match}</mark>}
              {after}
            </Link>
          </li>
        ))}
      </ul>
    </dialog>
  );
}
