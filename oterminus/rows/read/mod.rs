//! From files to rows. A file's format is told by what it holds.

mod ahead;
mod delimited;
mod document;
mod input;
mod json;
mod log;
mod origin;
mod rotation;
mod source;

use csv::ByteRecord;

pub use document::Document;
pub use input::{Dialect, Input};
pub use origin::Origin;
pub use rotation::rotations;
pub use source::{Extent, Row, Source, Stream};

use super::error::{Error, Result};

/// Which reader a file needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    /// With its separator.
    Delimited(u8),
    Json,
    Log,
    AccessLog,
}

impl Format {
    pub fn is_log(self) -> bool {
        matches!(self, Self::Log | Self::AccessLog)
    }

    /// Whether each record ends with one more cell, which holds it as it was written.
    fn has_verbatim(self) -> bool {
        !matches!(self, Self::Delimited(_))
    }
}

/// The records of one file. Each has a cell for each name, though empty ones may be left off its end.
trait Records: Send {
    fn read(&mut self, record: &mut ByteRecord) -> Result<bool>;

    /// Sentences about what it has left out.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
}

/// A file that is open at its first record.
struct Opened {
    format: Format,
    names: Vec<String>,
    /// The file gives the names itself, or its format does.
    is_headed: bool,
    records: Box<dyn Records>,
}

fn open(input: &Input, dialect: &Dialect, extent: Extent) -> Result<Opened> {
    let head = input.head(dialect)?;
    if head.contains(&0) && !log::is_log(&head) {
        return Err(Error::NotText(input.name.clone()));
    }
    if head.trim_ascii().is_empty() {
        return Err(Error::Empty(input.name.clone()));
    }
    let is_table = dialect.separator.is_some() || input.has_ending(&["csv", "tsv", "tab", "psv"]);
    match () {
        () if !is_table && (json::is_json(&head) || input.has_ending(&["json", "jsonl", "ndjson"])) => {
            json::open(input, dialect, &head, extent)
        }
        () if !is_table && log::is_log(&head) => log::open(input, dialect, &head),
        () => delimited::open(input, dialect, &head),
    }
}
