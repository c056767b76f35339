import { Prism } from 'prism-react-renderer';

// A request is English, so a shell's grammar would colour its "in" and "then".
Prism.languages.console = {
  typed: { pattern: /^\$ .*/m, inside: { prompt: /^\$ / } },
  output: /.+/,
};
