//! What the text of one cell means.

mod level;
mod number;
mod time;

pub use level::Level;
pub use number::{Mark, Number, amount};
pub use time::{DateOrder, Stamp, Unit, epoch, leading_stamp, serial, stamp};

/// A cell's value under the first and the second of two conventions: a decimal point or comma, the
/// day or the month first. Most cells need no convention, or fit only one and so give it away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spelled<T> {
    Plain(T),
    OnlyFirst(T),
    OnlySecond(T),
    Either(T, T),
}

impl<T: PartialEq> Spelled<T> {
    fn of(first: Option<T>, second: Option<T>) -> Option<Self> {
        match (first, second) {
            (Some(first), Some(second)) if first == second => Some(Self::Plain(first)),
            (Some(first), Some(second)) => Some(Self::Either(first, second)),
            (first, second) => first.map(Self::OnlyFirst).or(second.map(Self::OnlySecond)),
        }
    }

    /// Its value, by the first convention if it needs one.
    pub fn first(self) -> T {
        let (Self::Plain(it) | Self::OnlyFirst(it) | Self::OnlySecond(it) | Self::Either(it, _)) = self;
        it
    }
}

/// What most of a column's cells are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Empty,
    Number,
    Time,
    Level,
    Text,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Number => "number",
            Self::Time => "date",
            Self::Level => "level",
            Self::Text => "text",
        }
    }
}

/// Counts a column's cells by what they are.
#[derive(Clone, Default)]
pub struct Census {
    pub filled: usize,
    numbers: usize,
    times: usize,
    epochs: usize,
    serials: usize,
    levels: usize,
    level_numbers: usize,
}

impl Census {
    pub fn add(&mut self, cell: &[u8]) {
        if is_missing(cell) {
            return;
        }
        self.filled += 1;
        if is_number(cell) {
            self.numbers += 1;
            self.epochs += usize::from(epoch(cell).is_some());
            self.serials += usize::from(serial(cell).is_some());
            self.level_numbers += usize::from(Level::of(cell).is_some());
        } else if is_time(cell) {
            self.times += 1;
        } else if Level::of(cell).is_some() {
            self.levels += 1;
        }
    }

    /// Numbers are times or levels only under a heading whose `words` say so.
    pub fn kind(&self, words: &[String]) -> Kind {
        let is_most = |count: usize| 2 * count > self.filled;
        let says = |names: &[&str]| words.last().is_some_and(|word| names.contains(&word.as_str()));
        match () {
            () if self.filled == 0 => Kind::Empty,
            () if is_most(self.epochs) && says(&["time", "timestamp", "ts", "date", "at"]) => Kind::Time,
            () if is_most(self.serials) && says(&["date"]) && !words.iter().any(|word| word == "to") => {
                Kind::Time
            }
            () if self.level_numbers == self.filled && words == ["level"] => Kind::Level,
            () if is_most(self.numbers) => Kind::Number,
            () if is_most(self.times) => Kind::Time,
            () if is_most(self.levels) && says(&["level", "severity", "lvl", "loglevel", "levelname"]) => {
                Kind::Level
            }
            () => Kind::Text,
        }
    }
}

pub fn is_number(cell: &[u8]) -> bool {
    amount(cell).is_some()
}

/// About how large a number is, to draw it or to guess by it.
pub fn magnitude(cell: &[u8]) -> Option<f64> {
    Some(amount(cell)?.number.first().float())
}

pub fn is_time(cell: &[u8]) -> bool {
    stamp(cell, jiff::civil::Date::constant(2000, 12, 31)).is_some()
}

/// Whether a cell is empty, or is one of the usual ways to write that a value is missing.
pub fn is_missing(cell: &[u8]) -> bool {
    ["", "-", "na", "n/a", "#n/a", "nan", "null"].iter().any(|it| cell.eq_ignore_ascii_case(it.as_bytes()))
}

/// Writes a text in lower case, with each letter in one encoding. Bytes that are not UTF-8 stay.
pub fn fold(text: &[u8], into: &mut Vec<u8>) {
    into.clear();
    for chunk in text.utf8_chunks() {
        match chunk.valid() {
            ascii if ascii.is_ascii() => into.extend(ascii.bytes().map(|byte| byte.to_ascii_lowercase())),
            valid => {
                let composed = icu_normalizer::ComposingNormalizerBorrowed::new_nfkc().normalize(valid);
                into.extend(composed.to_lowercase().bytes())
            }
        }
        into.extend(chunk.invalid());
    }
}

pub fn folded(text: &[u8]) -> Vec<u8> {
    let mut lower = Vec::with_capacity(text.len());
    fold(text, &mut lower);
    lower
}
