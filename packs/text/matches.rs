//! A search of our own, for the files that `grep` cannot read: compressed ones, and those in UTF-16
//! or an older encoding.

use std::io::{self, BufRead, BufReader, Read, Write};

use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, Sink, SinkContext, SinkMatch};

use super::*;
use crate::builtin::{Call, Flow, Obstacle, Query};
use crate::disk::Type;
use crate::rows::Input;
use crate::text;

const LONGEST_LINE: usize = 64 << 20;
/// A file with a NUL among so many first bytes is binary.
const PROBED: usize = 8 << 10;

choice! {
    pub enum Reported {
        Lines = "lines", Numbered = "numbered", Parts = "parts", Names = "names", Count = "count",
    }
}

/// Search text files, also when they are compressed or not in UTF-8.
#[derive(Command)]
#[command(name = "matches", capability = TextInspection, risk = safe, maturity = structured)]
#[command(builtin, takes = files, gives = text)]
#[example("matches old.log.gz --text ERROR")]
#[example("files --ext txt | matches --text apple --ignore-case --give names")]
#[refuses("matches notes.txt", "matches --text TODO")]
#[note("It reads gzip, bzip2, xz and zstd, and UTF-16 with a byte order mark. Binary files are passed over.")]
#[says(
    "[{give=count}Count the lines|{give=names}Name the files|Print the lines][ in {paths}] that \
     [{invert?}do not ][{regex?}match|hold] [{words?}the word ]{texts:or}[{ignore_case?}, in any case]\
     [, with {before} before][, with {after} after][{give=numbered}]"
)]
pub struct FindMatches {
    /// The files, unless a pipe gives them.
    #[operand(piped, alias = "path")]
    paths: Vec<ReadPath>,
    /// What to look for. Any one is enough.
    #[flag("--text", required, ask = "Search for what?")]
    texts: Vec<Snippet>,
    /// Each text is a regular expression.
    #[flag("--regex")]
    regex: bool,
    /// Ignore case.
    #[flag("--ignore-case")]
    ignore_case: bool,
    /// Match whole words.
    #[flag("--words")]
    words: bool,
    /// Take the lines that do not match, or with `--give names` the files that have no match.
    #[flag("--invert")]
    invert: bool,
    /// Show this many lines before each match.
    #[flag("--before")]
    before: Option<Number<0, 10_000>>,
    /// Show this many lines after each match.
    #[flag("--after")]
    after: Option<Number<0, 10_000>>,
    /// Give the lines, with their numbers, only their matching parts, the files' names, or a count for
    /// each file.
    #[flag("--give")]
    give: Option<Reported>,
    /// The encoding, if it is not UTF-8 and has no byte order mark.
    #[flag("--encoding")]
    encoding: Option<EncodingName>,
}

/// How a file must be read for a search to find all that it holds.
#[derive(PartialEq)]
pub enum Readability {
    Plain,
    Binary,
    Decoded,
}

impl Readability {
    /// Looks at up to `limit` bytes.
    pub fn of(input: &Input, limit: u64) -> io::Result<Self> {
        let (mut bytes, mut head) = (Vec::new(), Vec::new());
        input.text(None)?.take(PROBED as u64).read_to_end(&mut head)?;
        if is_binary(&head) {
            return Ok(Self::Binary);
        }
        crate::disk::open_file(&input.path)?.take(limit.max(PROBED as u64)).read_to_end(&mut bytes)?;
        let is_utf8 = str::from_utf8(&bytes)
            .map_or_else(|error| error.error_len().is_none(), |text| !text.contains('\0'));
        Ok(if is_utf8 && bytes.starts_with(&head) { Self::Plain } else { Self::Decoded })
    }
}

/// A log that was cut short under its writer starts with NULs, and is text all the same.
fn is_binary(head: &[u8]) -> bool {
    head.iter().take(PROBED).skip_while(|byte| **byte == 0).any(|byte| *byte == 0)
}

impl Query for FindMatches {
    fn answer(&self, flow: Flow, call: &mut Call) -> Result<Flow, Obstacle> {
        let site = call.site;
        let (inputs, is_named) = match flow {
            Flow::Files(files) => {
                let paths = files
                    .entries
                    .iter()
                    .filter(|found| found.state.kind == Type::File)
                    .map(|found| found.spot.path());
                (paths.map(|path| input(&path, site)).collect::<Result<Vec<_>, _>>()?, false)
            }
            _ => (self.paths.iter().map(|path| input(&path.0, site)).collect::<Result<_, _>>()?, true),
        };
        let spelled = |text: &Snippet| if self.regex { text.0.clone() } else { regex::escape(&text.0) };
        let patterns: Vec<String> = self.texts.iter().map(spelled).collect();
        let mut matcher = RegexMatcherBuilder::new();
        matcher.case_insensitive(self.ignore_case).word(self.words).multi_line(true).crlf(true);
        let give = self.give.unwrap_or(Reported::Lines);
        let context = |lines: &Option<Number<0, 10_000>>| lines.as_ref().map_or(0, |it| it.0 as usize);
        let searcher = SearcherBuilder::new()
            .line_terminator(grep_matcher::LineTerminator::crlf())
            .binary_detection(BinaryDetection::none())
            .bom_sniffing(false)
            .heap_limit(Some(LONGEST_LINE))
            .invert_match(self.invert && give != Reported::Names)
            .before_context(context(&self.before))
            .after_context(context(&self.after))
            .build();
        let search = Search {
            matcher: matcher.build_many(&patterns).map_err(Obstacle::own)?,
            searcher,
            give,
            invert: self.invert,
            encoding: self.encoding.as_ref().and_then(EncodingName::encoding),
            needs_utf8: self.encoding.is_none() && patterns.iter().any(|pattern| !pattern.is_ascii()),
            shows_names: !is_named || inputs.len() > 1,
            is_named,
        };
        Ok(Flow::report(move |out, call| search.run(&inputs, out, &mut call.notes)))
    }
}

struct Search {
    matcher: RegexMatcher,
    searcher: Searcher,
    give: Reported,
    invert: bool,
    encoding: Option<&'static encoding_rs::Encoding>,
    /// It has letters that another encoding spells differently.
    needs_utf8: bool,
    shows_names: bool,
    is_named: bool,
}

impl Search {
    fn run(mut self, inputs: &[Input], out: &mut dyn Write, notes: &mut Vec<String>) -> io::Result<()> {
        let (mut total, mut faults) = (0, Vec::new());
        for input in inputs {
            input.watch.check()?;
            match self.search(input, out) {
                Ok(Some(count)) => total += count,
                Ok(None) => faults
                    .extend(self.is_named.then(|| format!("{} is binary, and was passed over.", input.name))),
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Err(error),
                Err(error) if self.is_named => {
                    return Err(Obstacle::Io { name: input.name.clone(), error }.into());
                }
                Err(error) => {
                    faults.push(format!("{} could not be read: {}.", input.name, text::cause(&error)))
                }
            }
            if self.needs_utf8 && has_other_encoding(input) {
                faults.push(format!(
                    "{} is not UTF-8, so matches may be missed. Add `--encoding latin1`, or its own.",
                    input.name
                ));
            }
        }
        notes.extend((total == 0 && self.give != Reported::Count).then(|| "None found.".into()));
        notes.extend(faults);
        Ok(())
    }

    /// How many answers it wrote. `None` for a binary file.
    fn search(&mut self, input: &Input, out: &mut dyn Write) -> io::Result<Option<u64>> {
        let mut text = BufReader::with_capacity(PROBED, input.text(self.encoding)?);
        if is_binary(text.fill_buf()?) {
            return Ok(None);
        }
        let name = self.shows_names.then_some(&*input.name);
        let mut printer = Printer { out, matcher: &self.matcher, name, give: self.give, count: 0 };
        self.searcher.search_reader(&self.matcher, text, &mut printer)?;
        let count = printer.count;
        match self.give {
            Reported::Count => printer.start(None, ':').and_then(|()| writeln!(out, "{count}"))?,
            Reported::Names if (count == 0) == self.invert => {
                return writeln!(out, "{}", input.name).map(|()| Some(1));
            }
            Reported::Names => return Ok(Some(0)),
            _ => {}
        }
        Ok(Some(count))
    }
}

fn has_other_encoding(input: &Input) -> bool {
    let Ok(text) = input.text(None) else { return false };
    let mut text = BufReader::with_capacity(PROBED, text);
    let is_invalid =
        |line: io::Result<String>| line.is_err_and(|error| error.kind() == io::ErrorKind::InvalidData);
    text.fill_buf().is_ok_and(|head| !is_binary(head))
        && text.lines().find(Result::is_err).is_some_and(is_invalid)
}

/// Writes as `grep` does.
struct Printer<'a> {
    out: &'a mut dyn Write,
    matcher: &'a RegexMatcher,
    name: Option<&'a str>,
    give: Reported,
    count: u64,
}

impl Printer<'_> {
    fn start(&mut self, number: Option<u64>, sign: char) -> io::Result<()> {
        self.name.map(|name| write!(self.out, "{name}{sign}")).transpose()?;
        number
            .filter(|_| self.give == Reported::Numbered)
            .map_or(Ok(()), |number| write!(self.out, "{number}{sign}"))
    }

    fn line(&mut self, number: Option<u64>, sign: char, line: &[u8]) -> io::Result<()> {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        self.start(number, sign)?;
        self.out.write_all(line.strip_suffix(b"\r").unwrap_or(line))?;
        self.out.write_all(b"\n")
    }

    fn shows_lines(&self) -> bool {
        matches!(self.give, Reported::Lines | Reported::Numbered)
    }
}

impl Sink for Printer<'_> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, found: &SinkMatch) -> io::Result<bool> {
        self.count += 1;
        if self.give == Reported::Parts {
            let mut parts = Vec::new();
            grep_matcher::Matcher::find_iter(self.matcher, found.bytes(), |part| {
                parts.push(&found.bytes()[part]);
                true
            })?;
            parts.into_iter().try_for_each(|part| self.line(None, ':', part))?;
        } else if self.shows_lines() {
            self.line(found.line_number(), ':', found.bytes())?;
        }
        Ok(self.give != Reported::Names)
    }

    fn context(&mut self, _: &Searcher, near: &SinkContext) -> io::Result<bool> {
        self.shows_lines().then(|| self.line(near.line_number(), '-', near.bytes())).transpose().map(|_| true)
    }

    fn context_break(&mut self, _: &Searcher) -> io::Result<bool> {
        self.shows_lines().then(|| writeln!(self.out, "--")).transpose().map(|_| true)
    }
}
