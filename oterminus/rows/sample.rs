//! The start of a table, for a planner to find its headings and values in a request.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::cell::{self, Kind, Spelled, Unit};
use super::error::Result;
use super::heading::Heading;
use super::read::{Dialect, Extent, Format, Input, Source, Stream};

const ROWS: u64 = 5000;
const BYTES: usize = 1 << 20;
/// A longer cell is nothing that a person would type.
const LONGEST_VALUE: usize = 120;

/// What the first rows show of a table. Unless it `is_whole`, a value may be missing from it.
pub struct Sample {
    pub heading: Heading,
    pub is_headed: bool,
    pub format: Format,
    /// How many rows were read, and whether they are all.
    pub rows: usize,
    pub is_whole: bool,
    /// For each column, its different values, or the months of its dates, and how many of its cells are filled.
    pub values: Vec<BTreeSet<String>>,
    pub filled: Vec<usize>,
}

impl Sample {
    pub fn of(inputs: &[Input], dialect: &Dialect) -> Result<Self> {
        let mut source = Source::open(inputs, dialect, Extent::First(ROWS))?;
        let (heading, mut row, mut bytes) = (source.heading.clone(), source.blank(), 0);
        let (mut values, mut filled) =
            (vec![BTreeSet::new(); heading.columns.len()], vec![0; heading.columns.len()]);
        let (mut rows, mut is_whole) = (0, false);
        while (rows as u64) < ROWS && bytes < BYTES {
            // A later fault is for the run to report.
            match source.read(&mut row) {
                Ok(true) => (rows, bytes) = (rows + 1, bytes + row.cells.as_slice().len() + row.cells.len()),
                ended => {
                    is_whole = ended.is_ok();
                    break;
                }
            }
            for (at, column) in
                heading.columns.iter().enumerate().filter(|(_, column)| !row.cell(column).is_empty())
            {
                let cell = String::from_utf8_lossy(row.cell(column));
                filled[at] += 1;
                if column.kind == Kind::Time {
                    values[at].extend(months(cell.as_bytes(), row.origin.written));
                } else if cell.len() <= LONGEST_VALUE && !values[at].contains(&*cell) {
                    values[at].insert(cell.into_owned());
                }
            }
        }
        Ok(Self {
            heading,
            is_headed: source.is_headed,
            format: source.format(),
            rows,
            is_whole,
            values,
            filled,
        })
    }
}

/// As in `2025-03`. There are two if the day could be the month.
fn months(cell: &[u8], written: Date) -> impl Iterator<Item = String> {
    let stamps = match cell::stamp(cell, written) {
        Some(Spelled::Either(one, other)) => [Some(one), Some(other)],
        stamp => [stamp.map(Spelled::first), None],
    };
    stamps.into_iter().flatten().map(|stamp| Unit::Month.label(stamp.clock).to_string())
}
