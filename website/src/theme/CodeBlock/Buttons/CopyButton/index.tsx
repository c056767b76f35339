import { CodeBlockContextProvider, useCodeBlockContext, type CodeBlockMetadata } from '@docusaurus/theme-common/internal';
import CopyButton from '@theme-original/CodeBlock/Buttons/CopyButton';
import type { Props } from '@theme/CodeBlock/Buttons/CopyButton';
import { Prism } from 'prism-react-renderer';
import type { ReactNode } from 'react';

/** An interactive zsh takes a comment for more arguments. */
function withoutComments(script: string): string {
  const plain = (token: Prism.TokenStream): string => {
    if (typeof token === 'string') return token;
    if (Array.isArray(token)) return token.map(plain).join('');
    return token.type === 'comment' ? '' : plain(token.content);
  };
  const lines = plain(Prism.tokenize(script, Prism.languages.bash)).split('\n');
  return lines.map((line) => line.trimEnd()).filter(Boolean).join('\n');
}

/** What of a block can be pasted. A `text` block is output, and a block with a title is a file. */
function pasteable({ code, language, title }: CodeBlockMetadata): string {
  if (language === 'text') return '';
  if (language === 'console') return Array.from(code.matchAll(/^\$ (.*)/gm), ([, line]) => line).join('\n');
  return language === 'bash' && !title ? withoutComments(code) : code;
}

/** The theme's button, which here copies only what a person would type. */
export default function CopyTyped(props: Props): ReactNode {
  const { metadata, wordWrap } = useCodeBlockContext();
  const code = pasteable(metadata);
  return (
    code && (
      <CodeBlockContextProvider metadata={{ ...metadata, code }} wordWrap={wordWrap}>
        <CopyButton {...props} />
      </CodeBlockContextProvider>
    )
  );
}
