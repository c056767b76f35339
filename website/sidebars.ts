import type { SidebarsConfig } from '@docusaurus/plugin-content-docs';

const group = (label: string, items: string[]) => ({ type: 'category' as const, label, collapsible: false, items });

export default {
  manual: [
    group('Start', ['index', 'install', 'getting-started', 'recipes', 'what-you-can-ask', 'whats-new', 'switching']),
    group('Use', ['many-files', 'tidying', 'tables-and-logs', 'git', 'processes', 'repl', 'shell-integration', 'safety', 'undo', 'settings', 'models', 'scripting', 'agents']),
    group('Reference', [
      'reference/commands',
      'reference/capability-map',
      'reference/command-families',
      'reference/settings',
      'limits',
      'benchmarks',
    ]),
    group('Develop', ['architecture', 'adding-a-command', 'built-ins', 'declarations', 'evals', 'measuring-english', 'network-boundary']),
  ],
} satisfies SidebarsConfig;
