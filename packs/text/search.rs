use super::*;

/// Print the lines that match a pattern.
#[derive(Command)]
#[command(name = "grep", capability = TextInspection, risk = safe, maturity = structured, custom)]
#[command(colour = "--color=auto", unset = "GREP_OPTIONS")]
#[role(Search, SearchPattern = "-e {}", SearchRecursive = "-rI", SearchAnyCase = "-i", SearchLiteral = "-F")]
#[role(
    SearchRegex = "-E",
    SearchWords = "-w",
    SearchInverted = "-v",
    SearchNumbered = "-n",
    SearchCount = "-c"
)]
#[role(SearchOnlyMatches = "-o", SearchNames = "-l", SearchNamesWithout = "-L", SearchLimit = "-m {}")]
#[role(SearchInclude = "--include {}", SearchExclude = "--exclude {}", SearchSkipFolder = "--exclude-dir {}")]
#[role(SearchAfter = "-A {}", SearchBefore = "-B {}", SearchAround = "-C {}")]
#[example("search for TODO in src", "grep -rnI TODO src")]
#[example("grep -v DEBUG app.log")]
#[refuses("grep -f patterns notes.txt", "grep TODO")]
#[says(
    "[{count?}Count the lines|{files_with_matches?}Name the files|\
     {only_matching?}Print the parts of lines|Print the lines][{recursive?} under {paths}| in {paths}] that \
     [{invert?}do not ][{fixed_strings?}hold|match] [{words?}the word ]{pattern:or}\
     [{ignore_case?}, in any case][, in files named {include:or}][, outside {exclude_dir}]\
     [, with {before} before][, with {after} after][, with {context} around][{line_number?}]\
     [{skip_binary?}][{extended?}]"
)]
pub struct Grep {
    /// Search folders, without following links.
    #[flag("-r", "--recursive", recursive)]
    recursive: bool,
    /// Search folders, following links.
    #[flag("-R", "--dereference-recursive", recursive, follows_links)]
    follow: bool,
    /// Ignore case.
    #[flag("-i", "--ignore-case")]
    ignore_case: bool,
    /// Show line numbers.
    #[flag("-n", "--line-number")]
    line_number: bool,
    /// Print the lines that do not match.
    #[flag("-v", "--invert-match")]
    invert: bool,
    /// Match whole words.
    #[flag("-w", "--word-regexp")]
    words: bool,
    /// Match whole lines.
    #[flag("-x", "--line-regexp")]
    whole_lines: bool,
    /// Count the matching lines.
    #[flag("-c", "--count")]
    count: bool,
    /// Print only the names of files that match.
    #[flag("-l", "--files-with-matches")]
    files_with_matches: bool,
    /// Print only the names of files that do not match.
    #[flag("-L", "--files-without-match")]
    files_without_match: bool,
    /// Print only the matching part.
    #[flag("-o", "--only-matching")]
    only_matching: bool,
    /// Leave out file names.
    #[flag("-h", "--no-filename")]
    no_filename: bool,
    /// Always show file names.
    #[flag("-H", "--with-filename")]
    with_filename: bool,
    /// Skip binary files.
    #[flag("-I")]
    skip_binary: bool,
    /// Print nothing; the exit code tells.
    #[flag("-q", "--quiet")]
    quiet: bool,
    /// The pattern is an extended regular expression.
    #[flag("-E", "--extended-regexp")]
    extended: bool,
    /// The pattern is plain text.
    #[flag("-F", "--fixed-strings")]
    fixed_strings: bool,
    /// Stop after this many matches in a file.
    #[flag("-m", "--max-count")]
    max_count: Option<Count>,
    /// Show this many lines after each match.
    #[flag("-A", "--after-context")]
    after: Option<Count>,
    /// Show this many lines before each match.
    #[flag("-B", "--before-context")]
    before: Option<Count>,
    /// Show this many lines around each match.
    #[flag("-C", "--context")]
    context: Option<Count>,
    /// Search only files with such a name.
    #[flag("--include")]
    include: Vec<Text>,
    /// Skip files with such a name.
    #[flag("--exclude")]
    exclude: Vec<Text>,
    /// Skip folders with such a name.
    #[flag("--exclude-dir")]
    exclude_dir: Vec<Text>,
    /// What to look for.
    #[flag("-e", "--regexp")]
    #[operand(required, ask = "Search for what?")]
    pattern: Vec<Text>,
    /// The files or folders.
    #[operand(piped, alias = "path")]
    paths: Vec<ReadPath>,
}

impl Rules for Grep {
    /// GNU searches the current folder when given none, and macOS waits for input.
    fn settle(&mut self, _site: &Site) -> Result<(), String> {
        if self.paths.is_empty() && (self.recursive || self.follow) {
            self.paths.push(ReadPath(".".into()));
        }
        Ok(())
    }

    /// They come last, or an `--include` would bring the secrets back.
    fn last_hardening(&self, site: &Site) -> Vec<OsString> {
        let exclude = |glob| ["exclude", "exclude-dir"].map(|option| format!("--{option}={glob}").into());
        self.skipped(site).flat_map(exclude).collect()
    }

    fn cautions(&self, site: &Site) -> Vec<String> {
        let caution = "Files that usually hold secrets, such as `.env*` and keys, are not searched.";
        self.skipped(site).take(1).map(|_| caution.into()).collect()
    }
}

impl Grep {
    /// Globs for the secrets that a search of folders keeps from an agent.
    fn skipped(&self, site: &Site) -> impl Iterator<Item = String> {
        site.agent.iter().filter(|_| self.recursive || self.follow).flat_map(|agent| agent.denied_globs())
    }
}
