//! What a request in English means. The planner builds this tree and the packs turn it into
//! commands, so neither knows the other's language.

use serde::{Deserialize, Serialize};

use crate::rows;

/// What one step asks for, in no program's syntax.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Meaning {
    Call(Call),
    Files(Files, Answer),
    Lines(Lines),
    Rows(Box<Inquiry>),
    /// What a key of a JSON file holds.
    Value {
        path: String,
        key: String,
    },
}

/// A form that a pack's phrase asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub command: String,
    pub operation: String,
    /// By the name of the field. A switch's value is empty.
    pub values: Vec<(String, String)>,
    /// What a built-in acts on.
    pub files: Option<Files>,
    /// What is done with the rows that it prints.
    pub rows: Option<Op>,
}

/// What is wanted of some files.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Names,
    Details,
    Count,
    TotalSize,
}

/// A noun phrase: "the three biggest PDFs in Downloads".
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Files {
    /// The folders to look in. With none, and nothing named, it is the current one.
    pub places: Vec<String>,
    /// The entries themselves, which the tests may narrow.
    pub named: Vec<String>,
    /// The selection that it chooses among. If that was shown, `named` is its answer.
    pub source: Option<Box<Files>>,
    pub entry: Option<Entry>,
    pub reach: Option<Reach>,
    pub with_hidden: bool,
    pub match_case: bool,
    /// All must hold.
    pub tests: Vec<Test>,
    pub order: Option<Order>,
    pub limit: Option<Limit>,
}

/// The type that a selection's members must have.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Entry {
    File,
    Folder,
    Link,
    Any,
}

/// How far below its folders a selection looks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reach {
    Levels(u64),
    Deep,
    /// All that is in the subfolders, and none of the folder's own entries.
    Below,
}

impl Reach {
    /// A folder's own entries.
    pub const OWN: Self = Self::Levels(1);
}

/// What comes first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    Name,
    LastName,
    Largest,
    Smallest,
    Newest,
    Oldest,
}

/// Which part of a selection is kept, once it is in order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Limit {
    First(u64),
    AllButFirst(u64),
}

/// What must hold of an entry for it to be selected. Sizes are in bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Test {
    /// Any one of these.
    Is(Vec<Sort>),
    /// Any one of these texts.
    Contains(Vec<String>),
    Larger(u64),
    Smaller(u64),
    Older(Moment),
    Newer(Moment),
    /// A year, month or day, as ISO 8601 writes it.
    During(String),
    /// Within so many minutes.
    Accessed(u64),
    NewerThan(String),
    Mode(String),
    Owner(String),
    Group(String),
    Empty,
    Broken,
    /// Below a folder of this name.
    Inside(String),
    Not(Box<Test>),
}

impl Test {
    pub fn negated(self) -> Self {
        match self {
            Self::Not(test) => *test,
            Self::Larger(bytes) => Self::Smaller(bytes.saturating_add(1)),
            Self::Smaller(bytes) => Self::Larger(bytes.saturating_sub(1)),
            Self::Older(moment) => Self::Newer(moment),
            Self::Newer(moment) => Self::Older(moment),
            test => Self::Not(Box::new(test)),
        }
    }
}

/// A sort of file, as its name tells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Sort {
    /// One that a pack has a noun for.
    Kind(String),
    Extension(String),
    /// A pattern for the whole name.
    Name(String),
}

/// The time that an entry's last change is compared with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Moment {
    MinutesAgo(u64),
    Date(String),
}

impl Files {
    pub fn named(paths: Vec<String>) -> Self {
        Self { named: paths, ..Self::default() }
    }

    /// Makes this a choice among some earlier files.
    pub fn narrow(&mut self, earlier: Self) {
        let is_shown = !earlier.named.is_empty() && !earlier.is_narrowed();
        self.named = if is_shown { earlier.named.clone() } else { Vec::new() };
        self.source = if is_shown { earlier.source } else { Some(Box::new(earlier)) };
    }

    pub fn is_narrowed(&self) -> bool {
        !self.tests.is_empty() || self.limit.is_some() || self.entry == Some(Entry::Link)
    }

    /// How deep a question looks. "What is in docs" is about its own entries, as is a question for
    /// its folders or its hidden files. Any other goes down.
    pub fn reach_of(&self, answer: Answer) -> Reach {
        let is_plain = match &self.tests[..] {
            [] if self.entry == Some(Entry::File) => {
                self.limit.is_none() && matches!(answer, Answer::Names | Answer::Details)
            }
            [] => !self.is_narrowed() || self.entry == Some(Entry::Folder),
            [Test::Is(sorts)] => sorts[..] == [Sort::Name(".*".into())],
            _ => false,
        };
        self.reach.unwrap_or(if is_plain && answer != Answer::TotalSize { Reach::OWN } else { Reach::Deep })
    }

    /// One selection that says what this and its source say, if there is one.
    pub fn merged(&self) -> Option<Self> {
        let Some(source) = &self.source else { return Some(self.clone()) };
        let source = source.merged()?;
        let adds_nothing = !self.is_narrowed() && self.order.is_none();
        (source.limit.is_none() || adds_nothing).then(|| Self {
            entry: self.entry.filter(|entry| *entry != Entry::Any).or(source.entry),
            with_hidden: self.with_hidden || source.with_hidden,
            match_case: self.match_case || source.match_case,
            tests: [&source.tests[..], &self.tests].concat(),
            order: self.order.or(source.order),
            limit: self.limit.or(source.limit),
            ..source
        })
    }
}

/// A question about the rows of some tables or logs. A column goes by its heading.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inquiry {
    pub paths: Vec<String>,
    /// Each log's older copies are read too.
    pub is_rotated: bool,
    pub is_day_first: Option<bool>,
    /// All must hold.
    pub conditions: Vec<rows::Condition>,
    pub summary: Option<rows::Summary>,
    /// What must hold of a group's results.
    pub kept_groups: Vec<rows::Condition>,
    /// Of the groups if there are any, and else of the rows.
    pub order: rows::Order,
    pub last: Option<usize>,
    pub columns: Vec<String>,
    pub is_distinct: bool,
    /// It asks what the columns are.
    pub is_description: bool,
    /// The file that the answer goes to.
    pub save: Option<String>,
}

/// The lines of some files, and what is done with them, in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lines {
    pub files: Files,
    pub ops: Vec<Op>,
}

/// One thing that is done with lines, as a stage of a pipeline would do it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Op {
    Search(Search),
    Numbered,
    Reversed,
    Sort(Sorting),
    /// Counted from 1, with their separator.
    Columns(Vec<u64>, char),
    Characters(u64, u64),
    /// Each of these three needs sorted lines.
    Tally,
    Repeated,
    Unrepeated,
    First(u64),
    Last(u64),
    From(u64),
    FirstBytes(u64),
    LastBytes(u64),
    /// In each file.
    Count(Vec<Unit>),
    /// In all the files together.
    Total(Vec<Unit>),
}

/// What is counted in a text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Unit {
    Lines,
    Words,
    Characters,
    Bytes,
}

/// How lines are put in order. With no key, whole lines are compared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sorting {
    /// A column and its separator.
    pub key: Option<(u64, char)>,
    pub numeric: bool,
    pub descending: bool,
    pub unique: bool,
    pub any_case: bool,
}

/// Which lines are wanted, and what is printed of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Search {
    /// Any one of these.
    pub texts: Vec<String>,
    pub fit: Fit,
    pub inverted: bool,
    pub any_case: bool,
    pub whole_words: bool,
    pub lines_before: u64,
    pub lines_after: u64,
    pub finding: Finding,
}

/// How a line must hold a text. The last four need none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Fit {
    #[default]
    Anywhere,
    AtStart,
    AtEnd,
    Regex,
    Blank,
    Comment,
    Email,
    Url,
}

/// What a search prints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Finding {
    #[default]
    Lines,
    NumberedLines,
    Matches,
    FileNames,
    CountInEachFile,
}

/// What "those", "it", "there" and "the same" stand for, after a step or a request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Referents {
    pub last: Option<Meaning>,
    /// "Those".
    pub files: Option<Files>,
    /// "The copies". While there are both, a pronoun could mean either.
    pub copies: Option<Files>,
    /// Each path that was named or made, and whether it is a folder. The latest is last.
    pub paths: Vec<(String, bool)>,
    /// "It".
    pub thing: Option<String>,
}
