import useDocusaurusContext from '@docusaurus/useDocusaurusContext';
import CodeBlock from '@theme/CodeBlock';
import type { ReactNode } from 'react';

/** How to clone the source if the site's host has set its address, and otherwise the page's own words. */
export default function SourceAddress({ children }: { children: ReactNode }): ReactNode {
  const address = useDocusaurusContext().siteConfig.customFields?.repository;
  if (!address) return children;
  return <CodeBlock language="bash">{`git clone ${address} oterminus\ncd oterminus`}</CodeBlock>;
}
