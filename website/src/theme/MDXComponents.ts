import SourceAddress from '@site/src/components/SourceAddress';
import components from '@theme-original/MDXComponents';

// As a tag, so that the page stays plain Markdown for those who read it in a checkout.
export default { ...components, 'source-address': SourceAddress };
