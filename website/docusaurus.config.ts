import type * as Preset from '@docusaurus/preset-classic';
import type { Config } from '@docusaurus/types';
import { themes } from 'prism-react-renderer';

export default {
  title: 'OTerminus',
  tagline: 'Plain English or a command in; a previewed, sandboxed, undoable run out.',
  favicon: 'img/logo.svg',
  // Whoever hosts the manual sets its address.
  url: process.env.SITE_URL ?? 'http://localhost',
  baseUrl: process.env.SITE_BASE ?? '/',
  onBrokenLinks: 'throw',
  onBrokenAnchors: 'throw',
  markdown: {
    // The generated pages hold HTML comments and braces, which MDX refuses.
    format: 'detect',
    hooks: { onBrokenMarkdownLinks: 'throw', onBrokenMarkdownImages: 'throw' },
  },
  presets: [
    [
      'classic',
      {
        docs: { routeBasePath: '/', sidebarPath: './sidebars.ts', breadcrumbs: false },
        blog: false,
        pages: false,
        theme: { customCss: './src/css/custom.css' },
      } satisfies Preset.Options,
    ],
  ],
  themes: [['@easyops-cn/docusaurus-search-local', { hashed: true, docsRouteBasePath: '/', indexBlog: false }]],
  themeConfig: {
    colorMode: { respectPrefersColorScheme: true },
    navbar: {
      title: 'OTerminus',
      logo: { alt: '', src: 'img/logo.svg' },
      items: [
        { to: '/getting-started', label: 'Get started' },
        { to: '/reference/commands', label: 'Commands' },
      ],
    },
    prism: { theme: themes.github, darkTheme: themes.oneDark, additionalLanguages: ['bash', 'rust', 'json'] },
  } satisfies Preset.ThemeConfig,
} satisfies Config;
