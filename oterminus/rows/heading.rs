//! The columns of some rows, and how one is found by what a person calls it.

use super::cell::Kind;
use super::error::{Error, Result, listed, quoted};

/// Names that logs and tables give to the same thing.
const SYNONYMS: [&[&str]; 9] = [
    &["time", "timestamp", "ts", "datetime", "date"],
    &["level", "severity", "lvl", "loglevel", "levelname"],
    &["message", "msg"],
    &["address", "ip", "client", "visitor"],
    &["path", "url", "uri", "page", "endpoint", "route"],
    &["size", "bytes"],
    &["quantity", "qty", "units"],
    &["referrer", "referer"],
    &["agent", "useragent", "browser"],
];
const IRREGULAR_PLURALS: [(&str, &str); 2] = [("person", "people"), ("child", "children")];

/// What a row's cell is called, what it holds and where it is.
#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub kind: Kind,
    /// The index of its cell in a row.
    pub(super) at: usize,
    /// Its cells are our own results, and so need no convention to be read.
    pub(super) is_computed: bool,
}

/// How well a name fits a heading, the best last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Letters,
    Synonym,
    Part,
    Inflected,
    Whole,
}

/// The columns that a stage gives, in the order in which they are shown.
#[derive(Clone, Debug, Default)]
pub struct Heading {
    pub columns: Vec<Column>,
    /// The index of one more cell, which holds a log's entry or a JSON object as it was written.
    pub(super) verbatim: Option<usize>,
}

impl Column {
    pub(super) fn computed(name: impl Into<String>, kind: Kind, at: usize) -> Self {
        Self { name: name.into(), kind, at, is_computed: true }
    }

    /// `wanted` is as [`words`] gives it.
    pub fn fit(&self, wanted: &[String]) -> Option<Fit> {
        let own = words(&self.name);
        let are_same = |own: &[String]| {
            own.len() == wanted.len() && own.iter().zip(wanted).all(|(a, b)| is_same_word(a, b))
        };
        let is_among =
            |names: &[&str], words: &[String]| names.iter().any(|name| is_same_word(name, &words.concat()));
        match () {
            () if wanted.is_empty() => None,
            () if own.concat() == wanted.concat() => Some(Fit::Whole),
            () if are_same(&own) || is_same_word(&own.concat(), &wanted.concat()) => Some(Fit::Inflected),
            () if own.windows(wanted.len()).any(are_same) => Some(Fit::Part),
            () if SYNONYMS.iter().any(|names| is_among(names, &own) && is_among(names, wanted)) => {
                Some(Fit::Synonym)
            }
            () => own.concat().contains(&wanted.concat()).then_some(Fit::Letters),
        }
    }
}

impl Heading {
    /// The indexes of the columns that fit best, and how well.
    pub fn fitting(&self, wanted: &[String]) -> Option<(Fit, Vec<usize>)> {
        let fits: Vec<_> = self.columns.iter().map(|column| column.fit(wanted)).collect();
        let best = fits.iter().copied().max()??;
        Some((best, (0..fits.len()).filter(|at| fits[*at] == Some(best)).collect()))
    }

    /// By its heading, by its number counted from 1, or by a name that fits only one.
    pub fn find(&self, name: &str) -> Result<&Column> {
        let exact: Vec<usize> = (0..self.columns.len()).filter(|at| self.columns[*at].name == name).collect();
        let numbered = name.parse::<usize>().ok().filter(|number| (1..=self.columns.len()).contains(number));
        let fitting = match numbered {
            _ if !exact.is_empty() => exact,
            Some(number) => vec![number - 1],
            None => self.fitting(&words(name)).map(|(_, fitting)| fitting).unwrap_or_default(),
        };
        match fitting[..] {
            [] => Err(Error::NoColumn(quoted(name), self.names())),
            [only] => Ok(&self.columns[only]),
            _ => Err(Error::ManyColumns(
                quoted(name),
                listed(fitting.iter().map(|at| &*self.columns[*at].name)),
            )),
        }
    }

    /// The one column that holds dates.
    pub fn dates(&self) -> Result<&Column> {
        let dates: Vec<_> = self.columns.iter().filter(|column| column.kind == Kind::Time).collect();
        match dates[..] {
            [] => Err(Error::NoDates(self.names())),
            [only] => Ok(only),
            _ => Err(Error::ManyColumns("A date".into(), listed(dates.iter().map(|column| &*column.name)))),
        }
    }

    pub fn names(&self) -> String {
        listed(self.columns.iter().map(|column| &*column.name))
    }
}

/// The words of a name, in lower case: `unitPrice (EUR)` has three.
pub fn words(name: &str) -> Vec<String> {
    let (mut words, mut previous) = (Vec::<String>::new(), ' ');
    for c in name.chars() {
        if c.is_alphanumeric() {
            match words.last_mut() {
                Some(word)
                    if previous.is_alphanumeric() && !(previous.is_lowercase() && c.is_uppercase()) =>
                {
                    word.extend(c.to_lowercase())
                }
                _ => words.push(c.to_lowercase().collect()),
            }
        }
        previous = c;
    }
    words
}

/// Whether two words in lower case are the same, or one is the plural of the other.
pub fn is_same_word(one: &str, other: &str) -> bool {
    let (short, long) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    matches!(long.strip_prefix(short), Some(""))
        || short.len() > 1 && matches!(long.strip_prefix(short), Some("s" | "es"))
        || short.strip_suffix('y').is_some_and(|stem| long.strip_suffix("ies") == Some(stem))
        || IRREGULAR_PLURALS.contains(&(short, long))
}
