import type { PrismTheme } from 'prism-react-renderer';

type Palette = Record<'background' | 'plain' | 'quiet' | 'keyword' | 'string' | 'name' | 'value', string>;

function themeOf(palette: Palette): PrismTheme {
  const paint = (color: string, types: string) => ({ types: types.split(' '), style: { color } });
  return {
    plain: { color: palette.plain, backgroundColor: palette.background },
    styles: [
      paint(palette.quiet, 'comment prompt output'),
      paint(palette.keyword, 'keyword'),
      paint(palette.string, 'string char'),
      paint(palette.name, 'attr-name class-name function macro property'),
      paint(palette.value, 'boolean number variable'),
    ],
  };
}

// The ready-made themes have colours that are too faint. Each here has a contrast of 4.5 or more.
export const light = themeOf({
  background: '#f4f6f8',
  plain: '#1c2430',
  quiet: '#566070',
  keyword: '#a3195b',
  string: '#0b6a62',
  name: '#1d4fb0',
  value: '#8a4600',
});

export const dark = themeOf({
  background: '#11161d',
  plain: '#e6edf3',
  quiet: '#a0abb8',
  keyword: '#f9a8d4',
  string: '#5eead4',
  name: '#9cc4ff',
  value: '#f3c969',
});
