//! Rows as an answer. A log's entries are printed as they were written, and one result alone.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::cell::{Kind, magnitude};
use super::error::Result;
use super::heading::Column;
use super::query::Rows;
use super::read::Row;
use super::stage::{Shape, Table};
use crate::text;

/// So many first rows, or bytes of them, decide how wide each column is.
const MEASURED_ROWS: usize = 1000;
const MEASURED_BYTES: usize = 1 << 20;
/// A longer cell sticks out of its column.
const MAX_WIDTH: usize = 48;
const BAR_WIDTH: f64 = 30.0;

/// Whether a table is printed for a program to parse or for a person to read.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Csv,
    Aligned,
}

/// Gives the sentences that go beside the answer.
pub fn print(rows: &Rows, layout: Layout, out: &mut dyn Write) -> Result<Vec<String>> {
    let mut table = rows.open()?;
    let is_one_result = table.shape == Shape::Totals && table.heading.columns.len() == 1;
    let count = match table.entries().or(is_one_result.then_some(0)) {
        Some(at) => write_cell(&mut table, at, out)?,
        None if layout == Layout::Csv => {
            write_delimited(&mut table, b',', out, |row, column, cell| cell.extend(row.cell(column)))?
        }
        None => write_aligned(&mut table, out)?,
    };
    let mut notes = table.notes();
    match count {
        0 => notes.insert(0, "No rows.".into()),
        2.. if layout == Layout::Aligned && table.shape == Shape::Whole => {
            notes.insert(0, format!("{}.", text::count(count, "row")))
        }
        _ => {}
    }
    Ok(notes)
}

/// Writes one cell of each row on a line, and counts those that are not empty.
pub fn write_cell(table: &mut Table, at: usize, out: &mut dyn Write) -> Result<usize> {
    let (mut row, mut count) = (table.blank.clone(), 0);
    while table.stream.read(&mut row)? {
        if !row.raw(at).is_empty() {
            out.write_all(row.raw(at))?;
            out.write_all(b"\n")?;
            count += 1;
        }
    }
    Ok(count)
}

/// `spell` writes each cell, those of the heading too. Gives the number of rows.
pub fn write_delimited(
    table: &mut Table,
    separator: u8,
    out: &mut dyn Write,
    mut spell: impl FnMut(&Row, &Column, &mut Vec<u8>),
) -> Result<usize> {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(out);
    let (columns, mut cell) = (table.heading.columns.clone(), Vec::new());
    let mut write = |row: &Row| {
        for column in &columns {
            cell.clear();
            spell(row, column, &mut cell);
            writer.write_field(&cell).map_err(unwrapped)?;
        }
        writer.write_record(None::<&[u8]>).map_err(unwrapped)
    };
    let (mut row, mut count) = (table.blank.clone(), 0);
    // A fault in the first row leaves no heading behind that could pass for an answer.
    let mut has_row = table.stream.read(&mut row)?;
    if table.is_headed {
        write(&names(table))?;
    }
    while has_row {
        write(&row)?;
        (has_row, count) = (table.stream.read(&mut row)?, count + 1);
    }
    writer.flush()?;
    Ok(count)
}

/// The crate's own conversion hides the kind, by which a closed pipe is known.
fn unwrapped(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(inner) => io::Error::new(inner.kind(), error),
        _ => error.into(),
    }
}

/// The heading, as a row.
fn names(table: &Table) -> Row {
    let columns = &table.heading.columns;
    let mut names = vec![""; columns.iter().map(|column| column.at + 1).max().unwrap_or(0)];
    columns.iter().for_each(|column| names[column.at] = &column.name);
    Row { cells: names.into(), origin: table.blank.origin.clone() }
}

fn write_aligned(table: &mut Table, out: &mut dyn Write) -> Result<usize> {
    let columns = table.heading.columns.clone();
    let shown = |row: &Row| -> Vec<String> {
        columns
            .iter()
            .map(|column| text::visible(&String::from_utf8_lossy(row.cell(column))).into())
            .collect()
    };
    let (mut lines, mut row, mut bytes) =
        (Vec::from_iter(table.is_headed.then(|| shown(&names(table)))), table.blank.clone(), 0);
    while lines.len() < MEASURED_ROWS && bytes < MEASURED_BYTES && table.stream.read(&mut row)? {
        bytes += row.cells.as_slice().len() + row.cells.len();
        lines.push(shown(&row));
    }
    let mut count = lines.len() - usize::from(table.is_headed);
    if count == 0 {
        return Ok(0);
    }
    let width = |at: usize| lines.iter().map(|line| line[at].width()).max().unwrap_or(0).min(MAX_WIDTH);
    let widths: Vec<usize> = (0..columns.len()).map(width).collect();
    let counted = if let Shape::Groups(counted) = table.shape { counted } else { None };
    let size = |line: &[String]| magnitude(line[counted?].as_bytes());
    let greatest = lines.iter().filter_map(|line| size(line)).fold(1.0, f64::max);
    let mut write = |line: &[String]| {
        let mut text = String::new();
        for ((cell, column), width) in line.iter().zip(&columns).zip(&widths) {
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            text.extend(if column.kind == Kind::Number {
                [&padding, cell, "  "]
            } else {
                [cell, &padding, "  "]
            });
        }
        text.extend(
            size(line).map(|size| "█".repeat((BAR_WIDTH * size / greatest).ceil().min(BAR_WIDTH) as usize)),
        );
        writeln!(out, "{}", text.trim_end())
    };
    lines.iter().try_for_each(|line| write(line))?;
    while table.stream.read(&mut row)? {
        write(&shown(&row))?;
        count += 1;
    }
    Ok(count)
}
