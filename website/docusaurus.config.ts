import type * as Preset from '@docusaurus/preset-classic';
import type { Config } from '@docusaurus/types';

import labelledCells from './plugins/labelled-cells.ts';
import searchSections from './plugins/search-sections.ts';
import { dark, light } from './src/code-themes.ts';

// Readers paste it into a shell.
const repository = process.env.SITE_REPOSITORY ?? '';
if (!/^(\w[\w@:/.~+%-]*)?$/.test(repository)) {
  throw new Error('SITE_REPOSITORY must be an address for `git clone`, with nothing that a shell would expand.');
}

export default {
  title: 'OTerminus',
  tagline: 'Plain English or a command in; a previewed, sandboxed, undoable run out.',
  favicon: 'img/logo.svg',
  // Whoever hosts the manual sets its address.
  url: process.env.SITE_URL ?? 'http://localhost',
  baseUrl: process.env.SITE_BASE ?? '/',
  future: { faster: true, v4: { removeLegacyPostBuildHeadAttribute: true } },
  customFields: { repository },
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
        docs: { routeBasePath: '/', sidebarPath: './sidebars.ts', breadcrumbs: false, rehypePlugins: [labelledCells] },
        blog: false,
        pages: false,
        theme: { customCss: ['./src/css/custom.css', './src/css/tables.css'] },
      } satisfies Preset.Options,
    ],
  ],
  plugins: [searchSections],
  clientModules: ['./src/console-grammar.ts'],
  themeConfig: {
    colorMode: { respectPrefersColorScheme: true },
    navbar: {
      title: 'OTerminus',
      logo: { alt: '', src: 'img/logo.svg' },
      items: [
        { to: '/getting-started', label: 'Get started' },
        { to: '/recipes', label: 'Recipes' },
        { to: '/reference/commands', label: 'Commands' },
      ],
    },
    prism: { theme: light, darkTheme: dark, additionalLanguages: ['bash', 'rust', 'json'] },
  } satisfies Preset.ThemeConfig,
} satisfies Config;
