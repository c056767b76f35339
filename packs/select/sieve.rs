//! The tests of `files`, ready to be put to each entry. The cheapest come first.

use std::ffi::OsStr;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use glob::{MatchOptions, Pattern};
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder, Sink, SinkMatch};

use super::*;
use crate::builtin::{Exception, Obstacle};
use crate::disk::{self, Certainty, Disk, Sighting, State, Type};
use crate::registry::ModeChange;

/// A longer line is taken for no text.
const LONGEST_LINE: usize = 64 << 20;

#[derive(Debug, thiserror::Error)]
#[error("There is no user called {0}. Give the number instead.")]
struct NoSuchUser(String);

/// Some things of which one must fit, if there are any, and some of which none may.
struct Either<T> {
    any: Vec<T>,
    none: Vec<T>,
}

impl<T> Either<T> {
    fn new<S>(any: &[S], none: &[S], convert: impl Fn(&S) -> Option<T>) -> Self {
        Self {
            any: any.iter().filter_map(&convert).collect(),
            none: none.iter().filter_map(&convert).collect(),
        }
    }

    fn is_empty(&self) -> bool {
        self.any.is_empty() && self.none.is_empty()
    }

    fn admits(&self, fits: impl Fn(&T) -> bool) -> bool {
        (self.any.is_empty() || self.any.iter().any(&fits)) && !self.none.iter().any(&fits)
    }
}

enum Variety {
    Kind(FileKind),
    Extension(String),
}

impl Variety {
    fn fits(&self, name: &OsStr) -> bool {
        match self {
            Self::Kind(kind) => kind.fits(name.as_encoded_bytes()),
            Self::Extension(extension) => has_extension(name.as_encoded_bytes(), extension),
        }
    }
}

/// What a sieve makes of an entry.
pub enum Sifted {
    /// With its state, if a test needed that.
    Taken(Option<State>),
    Left,
    Unreadable,
    /// An earlier step is yet to make what a test asks about.
    Unknown,
}

pub struct Sieve {
    disk: Disk,
    sought: Sought,
    varieties: Either<Variety>,
    names: Either<Pattern>,
    skipped_folders: Vec<Pattern>,
    match_case: bool,
    sizes: Option<Range<u64>>,
    times: Option<Range<i64>>,
    dates: Either<Range<i64>>,
    modes: Either<ModeChange>,
    owners: Either<u32>,
    emptiness: Either<()>,
    texts: Either<RegexMatcher>,
    /// The order or the sum needs each entry's size or time.
    measures: bool,
}

impl Sieve {
    pub fn new(files: &Files, site: &Site) -> Result<Self, Obstacle> {
        let varieties = |kinds: &[FileKind], extensions: &[Extension]| {
            let extensions =
                extensions.iter().map(|it| Variety::Extension(it.0.trim_start_matches('.').into()));
            kinds.iter().copied().map(Variety::Kind).chain(extensions).collect()
        };
        let pattern = |it: &NamePattern| {
            Pattern::new(&if files.match_case { it.0.clone() } else { it.0.to_lowercase() }).ok()
        };
        // Reading the time zone takes a while.
        let now = std::cell::LazyCell::new(jiff::ZonedDateTime::now);
        let owners = |users: &[Identifier]| users.iter().map(|it| user_id(&it.0)).collect::<Result<_, _>>();
        let texts = |texts: &[Snippet]| {
            let mut builder = RegexMatcherBuilder::new();
            builder.fixed_strings(true).case_insensitive(!files.match_case).line_terminator(Some(b'\n'));
            texts.iter().map(|text| builder.build(&text.0).map_err(Obstacle::own)).collect::<Result<_, _>>()
        };
        let (larger, smaller) =
            (files.larger.as_ref().map(ByteSize::bytes), files.smaller.as_ref().map(ByteSize::bytes));
        let [newer, older] =
            [&files.newer, &files.older].map(|it| it.as_ref().map(|moment| moment.second(&now)));
        Ok(Self {
            disk: site.disk.clone(),
            sought: files.entry_type,
            varieties: Either {
                any: varieties(&files.kind, &files.ext),
                none: varieties(&files.not_kind, &files.not_ext),
            },
            names: Either::new(&files.name, &files.not_name, pattern),
            skipped_folders: files.not_in.iter().filter_map(pattern).collect(),
            match_case: files.match_case,
            sizes: larger
                .or(smaller)
                .map(|_| larger.map_or(0, |it| it.saturating_add(1))..smaller.unwrap_or(u64::MAX)),
            times: newer.or(older).map(|_| newer.unwrap_or(i64::MIN)..older.unwrap_or(i64::MAX)),
            dates: Either::new(&files.date, &files.not_date, |period| Some(period.seconds(&now))),
            modes: Either::new(&files.mode, &files.not_mode, |mode| ModeChange::parse(&mode.0)),
            owners: Either { any: owners(&files.owner)?, none: owners(&files.not_owner)? },
            emptiness: Either {
                any: Vec::from_iter(files.empty.then_some(())),
                none: Vec::from_iter(files.not_empty.then_some(())),
            },
            texts: Either { any: texts(&files.contains)?, none: texts(&files.not_contains)? },
            measures: files.total || files.sort.is_some_and(|order| order != Ranking::Name),
        })
    }

    /// What it leaves out by kind or by name, or as too new, if it has such a test.
    pub fn exception(self: Arc<Self>) -> Option<Exception> {
        let too_new = self.times.as_ref().map(|times| times.end).filter(|end| *end != i64::MAX);
        let names_some = !(self.varieties.none.is_empty()
            && self.names.none.is_empty()
            && self.skipped_folders.is_empty());
        (names_some || too_new.is_some()).then_some(())?;
        Some(Arc::new(move |entry: &Sighting| {
            let name = entry.path.file_name().unwrap_or_default();
            self.names.none.iter().any(|pattern| self.matches(pattern, name))
                || match entry.kind {
                    Type::Folder => self.skips_folder(name),
                    _ => {
                        self.varieties.none.iter().any(|variety| variety.fits(name))
                            || too_new
                                .is_some_and(|from| entry.state().is_some_and(|it| it.modified.0 >= from))
                    }
                }
        }))
    }

    /// Whether some test asks for a sort of file, as `*` and "older than a day" do not.
    pub fn is_particular(&self) -> bool {
        let is_literal = |pattern: &Pattern| pattern.as_str().contains(char::is_alphanumeric);
        !self.varieties.any.is_empty()
            || !self.texts.any.is_empty()
            || !self.emptiness.any.is_empty()
            || !self.names.any.is_empty() && self.names.any.iter().all(is_literal)
    }

    pub fn seeks(&self, kind: Type) -> bool {
        match self.sought {
            Sought::File => kind == Type::File,
            Sought::Folder => kind == Type::Folder,
            Sought::Link => kind == Type::Link,
            Sought::Any => true,
        }
    }

    /// Whether a pattern that starts with a dot asks for this hidden entry.
    pub fn names_hidden(&self, name: &OsStr) -> bool {
        self.names.any.iter().any(|pattern| pattern.as_str().starts_with('.') && self.matches(pattern, name))
    }

    pub fn skips_folder(&self, name: &OsStr) -> bool {
        self.skipped_folders.iter().any(|pattern| self.matches(pattern, name))
    }

    fn matches(&self, pattern: &Pattern, name: &OsStr) -> bool {
        let name = name.to_string_lossy();
        pattern.matches_with(
            &if self.match_case { name } else { name.to_lowercase().into() },
            MatchOptions::new(),
        )
    }

    pub fn sift(&self, entry: &Sighting, name: &OsStr) -> Sifted {
        let is_of = |variety: &Variety| entry.kind != Type::Folder && variety.fits(name);
        if !self.varieties.admits(is_of) || !self.names.admits(|pattern| self.matches(pattern, name)) {
            return Sifted::Left;
        }
        let asks_state = self.measures
            || self.sizes.is_some()
            || self.times.is_some()
            || !(self.dates.is_empty()
                && self.modes.is_empty()
                && self.owners.is_empty()
                && self.emptiness.is_empty());
        let state = match asks_state.then(|| entry.state()) {
            None => None,
            Some(None) => return Sifted::Unreadable,
            Some(Some(state)) if state.certainty == Certainty::Guessed => return Sifted::Unknown,
            Some(Some(state)) if !self.admits(entry.path, &state) => return Sifted::Left,
            Some(state) => state,
        };
        match () {
            () if self.texts.is_empty() => Sifted::Taken(state),
            () if entry.kind != Type::File => Sifted::Left,
            () => match self.disk.origin(entry.path).map(|real| self.admits_text(&real)) {
                None => Sifted::Unknown,
                Some(Err(_)) => Sifted::Unreadable,
                Some(Ok(true)) => Sifted::Taken(state),
                Some(Ok(false)) => Sifted::Left,
            },
        }
    }

    fn admits(&self, path: &Path, state: &State) -> bool {
        let is_empty = |(): &()| match state.kind {
            Type::File => state.size == 0,
            Type::Folder => self.disk.children(path).is_ok_and(|mut children| children.next().is_none()),
            Type::Link | Type::Special => false,
        };
        self.sizes.as_ref().is_none_or(|sizes| state.kind == Type::File && sizes.contains(&state.size))
            && self.times.as_ref().is_none_or(|times| times.contains(&state.modified.0))
            && self.dates.admits(|period| period.contains(&state.modified.0))
            // A link's own mode means nothing.
            && (self.modes.is_empty()
                || state.kind != Type::Link && self.modes.admits(|mode| mode.describes(state.mode)))
            && self.owners.admits(|user| state.owner.0 == *user)
            && self.emptiness.admits(is_empty)
    }

    /// A binary file neither holds a text nor lacks it.
    fn admits_text(&self, path: &Path) -> io::Result<bool> {
        let mut searcher = SearcherBuilder::new()
            .binary_detection(BinaryDetection::quit(0))
            .heap_limit(Some(LONGEST_LINE))
            .line_number(false)
            .build();
        let mut search = |matchers: &[RegexMatcher]| {
            let mut finding = Finding::Absent;
            for matcher in matchers {
                if finding == Finding::Absent {
                    searcher.search_reader(matcher, disk::open_file(path)?, &mut finding)?;
                }
            }
            io::Result::Ok(finding)
        };
        Ok((self.texts.any.is_empty() || search(&self.texts.any)? == Finding::Present)
            && search(&self.texts.none)? == Finding::Absent)
    }
}

#[derive(PartialEq)]
enum Finding {
    Absent,
    Present,
    Binary,
}

impl Sink for Finding {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, _: &SinkMatch) -> io::Result<bool> {
        *self = Self::Present;
        Ok(false)
    }

    fn binary_data(&mut self, _: &Searcher, _: u64) -> io::Result<bool> {
        *self = Self::Binary;
        Ok(false)
    }
}

/// A static program cannot load the system's name service, so names come from `/etc/passwd`.
fn user_id(user: &str) -> Result<u32, Obstacle> {
    let listed = || {
        let users = std::fs::read_to_string("/etc/passwd").ok()?;
        users
            .lines()
            .find_map(|line| line.strip_prefix(user)?.strip_prefix(':')?.split(':').nth(1)?.parse().ok())
    };
    let is_me = || user == "me" || std::env::var_os("USER").is_some_and(|own| own == user);
    let own = || is_me().then(|| rustix::process::geteuid().as_raw());
    user.parse().ok().or_else(listed).or_else(own).ok_or_else(|| Obstacle::own(NoSuchUser(user.into())))
}
