//! Why some rows cannot be read, or a question about them has no sure answer.

use std::io;

use crate::text;

pub type Result<T> = std::result::Result<T, Error>;

/// One row, line or JSON object may be so long.
pub const MAX_ROW_BYTES: u64 = 4 << 20;
/// So much may be held to sort or to group, or as one JSON document.
pub const MAX_HELD_BYTES: u64 = 256 << 20;

/// A file is named as it is shown, and a cell as [`quoted`] gives it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{file}: {}.", text::cause(.error))]
    Read { file: String, error: io::Error },
    #[error(transparent)]
    Write(#[from] io::Error),
    #[error("{0} is empty.")]
    Empty(String),
    #[error("{0} is not text. Save it as CSV, or name its encoding, as in `--encoding utf-16le`.")]
    NotText(String),
    #[error("{0} is not UTF-8, so {1} cannot be compared. Name its encoding, as in `--encoding latin1`.")]
    NotUtf8(String, String),
    #[error(
        "{file}, line {line}: the row has {cells} cells and the heading {columns}. A cell that holds the separator needs quotes."
    )]
    Ragged { file: String, line: u64, cells: usize, columns: usize },
    #[error("{file}, line {line}: a quote is opened and never closed.")]
    OpenQuote { file: String, line: u64 },
    #[error("{file} is not valid JSON: {error}.")]
    Json { file: String, error: serde_json::Error },
    #[error("{file}, item {item}: this is not a JSON object: {cause}.")]
    JsonItem { file: String, item: u64, cause: String },
    #[error("{0} holds several lists of objects: {1}. Pick one with `--key`.")]
    ManyLists(String, String),
    #[error("{file} has no key {key}. It has: {known}.")]
    NoKey { file: String, key: String, known: String },
    #[error("{0} and {1} do not have the same columns, so they cannot be read as one table.")]
    OtherColumns(String, String),
    #[error("No column is called {0}. The headings are: {1}.")]
    NoColumn(String, String),
    #[error("{0} fits more than one column: {1}. Which one is meant?")]
    ManyColumns(String, String),
    #[error("No column holds dates. The headings are: {0}.")]
    NoDates(String),
    #[error(
        "{file}: {cell} in {column} could have the day or the month first, and the column does not settle it. Add `--dates day-first` or `--dates month-first`."
    )]
    DateOrder { file: String, column: String, cell: String },
    #[error(
        "{file}: {cell} in {column} could be thousands or a fraction, and the column does not settle it. Add `--decimal point` or `--decimal comma`."
    )]
    DecimalMark { file: String, column: String, cell: String },
    #[error("{column} mixes units, as in {one} and {other}, so its numbers cannot be taken together.")]
    MixedUnits { column: String, one: String, other: String },
    #[error("{column} holds no {wanted}, but such text as {cell}.")]
    NoValues { column: String, wanted: &'static str, cell: String },
    #[error("{0} holds {1}, and {2} is not one. {3}")]
    Operand(String, &'static str, String, &'static str),
    #[error(
        "That would hold more than {} in memory. Filter the rows first, or take a few with `--limit`.",
        text::size(MAX_HELD_BYTES)
    )]
    TooMuch,
}

/// The start of a cell, safe to show in a sentence.
pub fn quoted(cell: impl AsRef<[u8]>) -> String {
    const CHARS: usize = 40;
    format!("“{}”", text::visible(&text::excerpt(&String::from_utf8_lossy(cell.as_ref()), CHARS)))
}

/// The first few of some names.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 40;
    let mut names = names.into_iter();
    let shown: Vec<_> = names
        .by_ref()
        .take(SHOWN)
        .map(|name| text::visible(&text::excerpt(name, SHOWN)).into_owned())
        .collect();
    format!("{}{}", shown.join(", "), if names.next().is_some() { ", …" } else { "" })
}
