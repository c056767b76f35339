import { lazy, Suspense, useEffect, useState, type ReactNode } from 'react';

import styles from './styles.module.css';

const Dialog = lazy(() => import('./Dialog'));

/** The navbar's button, which opens the search. So does Ctrl-K. */
export default function SearchBar(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  useEffect(() => {
    const open = (event: KeyboardEvent): void => {
      if (event.key !== 'k' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      setOpen(true);
    };
    document.addEventListener('keydown', open);
    return () => document.removeEventListener('keydown', open);
  }, []);
  return (
    <>
      <button type="button" className={styles.open} onClick={() => setOpen(true)}>
        Search <kbd aria-hidden>Ctrl K</kbd>
      </button>
      <Suspense>{isOpen && <Dialog onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
