//! What can be done with rows. Each stage takes a table, and gives another.

mod describe;
mod filter;
mod order;
mod summary;
mod take;
mod values;

use serde::{Deserialize, Serialize};

pub use summary::{Function, Grouping, Measure, Summary};

use super::condition::Condition;
use super::error::{Error, MAX_HELD_BYTES, Result};
use super::heading::Heading;
use super::read::{Format, Row, Stream};

/// One operation of a query. Its columns go by name until it meets a heading.
#[derive(Clone, Debug)]
pub enum Stage {
    Filter(Condition),
    Sort(Order),
    Columns(Vec<String>),
    Distinct,
    First(usize),
    Last(usize),
    Summarize(Summary),
    Describe,
}

/// How rows are sorted, and how many of them are kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub columns: Vec<String>,
    pub is_descending: bool,
    /// Only so many of the first are wanted.
    pub limit: Option<usize>,
    /// Rows that equal the last of those are wanted too.
    pub keeps_ties: bool,
}

/// What some rows are, as far as showing them goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Whole rows of the files.
    Whole,
    Chosen,
    /// One row of results.
    Totals,
    /// A row for each group, with the index of the column that counts it.
    Groups(Option<usize>),
}

/// Rows that are ready to be read.
pub struct Table {
    pub heading: Heading,
    pub is_headed: bool,
    pub shape: Shape,
    /// That of the first file.
    pub format: Format,
    /// A row to read into.
    pub blank: Row,
    pub stream: Box<dyn Stream>,
}

impl Stage {
    pub fn apply(&self, table: Table) -> Result<Table> {
        match self {
            Self::Filter(condition) => filter::apply(condition, table),
            Self::Sort(order) => order::apply(order, table),
            Self::Columns(names) => {
                let columns =
                    names.iter().map(|name| table.heading.find(name).cloned()).collect::<Result<_>>()?;
                Ok(Table { heading: Heading { columns, verbatim: None }, shape: Shape::Chosen, ..table })
            }
            Self::Distinct => Ok(take::distinct(table)),
            Self::First(count) => Ok(take::first(*count, table)),
            Self::Last(count) => take::last(*count, table),
            Self::Summarize(summary) => summary::apply(summary, table),
            Self::Describe => describe::apply(table),
        }
    }
}

/// Rows that a stage has worked out in full, and what it and the stages before have to say.
struct Held<I> {
    rows: I,
    notes: Vec<String>,
}

impl<I: Iterator<Item = Row> + 'static> Held<I> {
    fn after(source: &dyn Stream, rows: I, own_notes: impl IntoIterator<Item = String>) -> Box<dyn Stream> {
        let mut notes = Vec::new();
        source.notes(&mut notes);
        notes.extend(own_notes);
        Box::new(Self { rows, notes })
    }
}

impl<I: Iterator<Item = Row>> Stream for Held<I> {
    fn read(&mut self, row: &mut Row) -> Result<bool> {
        Ok(self.rows.next().map(|next| *row = next).is_some())
    }

    fn notes(&self, notes: &mut Vec<String>) {
        notes.extend_from_slice(&self.notes);
    }
}

/// Counts the memory that a stage holds.
#[derive(Default)]
struct Budget(usize);

impl Budget {
    /// About what the allocator and a collection add to each thing.
    const OVERHEAD: usize = 64;

    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.0 += bytes + Self::OVERHEAD;
        if self.0 as u64 > MAX_HELD_BYTES { Err(Error::TooMuch) } else { Ok(()) }
    }

    fn refund(&mut self, bytes: usize) {
        self.0 = self.0.saturating_sub(bytes + Self::OVERHEAD);
    }
}

/// A copy with no room to spare, since the row that is read into has grown to the longest so far.
fn kept(row: &Row) -> Row {
    let mut cells = csv::ByteRecord::with_capacity(row.cells.as_slice().len(), row.cells.len());
    cells.extend(&row.cells);
    Row { cells, origin: row.origin.clone() }
}

/// The bytes that a kept row takes.
fn weight(row: &Row) -> usize {
    row.cells.as_slice().len() + row.cells.len() * size_of::<usize>() + 3 * Budget::OVERHEAD
}

/// Adds a cell to a key of several, so that no two lists of cells give the same key.
fn push_key(key: &mut Vec<u8>, cell: &[u8]) {
    key.extend_from_slice(&(cell.len() as u32).to_le_bytes());
    key.extend_from_slice(cell);
}

fn key_cells(mut key: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (length, rest) = key.split_first_chunk()?;
        let cell;
        (cell, key) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some(cell)
    })
}
