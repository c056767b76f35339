//! Rows as a new file.

use std::io::Write;

use super::cell::{Kind, is_number};
use super::error::Result;
use super::heading::Column;
use super::print::{write_cell, write_delimited};
use super::query::Rows;
use super::read::{Format, Row};
use super::stage::Table;
use crate::text;

/// The format that rows are written in.
#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Csv,
    Tsv,
    Json,
    JsonLines,
    /// A log's entries as they were written, and any other rows as CSV.
    Text,
}

impl Container {
    /// The one that a file's extension asks for.
    pub fn of(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "csv" => Some(Self::Csv),
            "tsv" | "tab" => Some(Self::Tsv),
            "json" => Some(Self::Json),
            "jsonl" | "ndjson" => Some(Self::JsonLines),
            "txt" | "log" => Some(Self::Text),
            _ => None,
        }
    }
}

/// How many rows were written, and what the person should know of them.
pub struct Saved {
    pub rows: usize,
    pub notes: Vec<String>,
}

pub fn save(rows: &Rows, container: Container, out: &mut dyn Write) -> Result<Saved> {
    let (mut table, mut formulas) = (rows.open()?, 0);
    let spell = |row: &Row, column: &Column, cell: &mut Vec<u8>| {
        if is_formula(row.cell(column)) {
            cell.push(b'\'');
            formulas += 1;
        }
        cell.extend(row.raw(column.at));
    };
    let rows = match (container, table.entries(), table.format) {
        (Container::Text, Some(at), _) => write_cell(&mut table, at, out)?,
        (Container::Json | Container::JsonLines, ..) => write_json(&mut table, container, out)?,
        (Container::Tsv, ..) => write_delimited(&mut table, b'\t', out, spell)?,
        // The spreadsheet that wrote semicolons expects them, and its decimal commas with them.
        (_, _, Format::Delimited(b';')) => write_delimited(&mut table, b';', out, spell)?,
        _ => write_delimited(&mut table, b',', out, spell)?,
    };
    let mut notes = table.notes();
    notes.extend((formulas > 0).then(|| {
        format!("Given a leading ', so as not to run as a formula: {}.", text::count(formulas, "cell"))
    }));
    Ok(Saved { rows, notes })
}

fn is_formula(cell: &[u8]) -> bool {
    matches!(cell, [b'=' | b'@' | b'+' | b'-', _, ..]) && !is_number(cell)
}

fn write_json(table: &mut Table, container: Container, out: &mut dyn Write) -> Result<usize> {
    let [start, between, end] =
        if container == Container::Json { ["[\n  ", ",\n  ", "\n]\n"] } else { ["", "\n", "\n"] };
    let (mut row, mut count) = (table.blank.clone(), 0);
    while table.stream.read(&mut row)? {
        out.write_all(if count == 0 { start } else { between }.as_bytes())?;
        count += 1;
        if let Some(at) = table.heading.verbatim.filter(|_| table.format == Format::Json) {
            // A line break in JSON is never inside a string.
            row.raw(at)
                .split(|byte| b"\r\n".contains(byte))
                .try_for_each(|line| out.write_all(line.trim_ascii()))?;
            continue;
        }
        let member = |column: &Column| {
            format!("{}:{}", serde_json::Value::from(&*column.name), json_value(&row, column))
        };
        write!(out, "{{{}}}", table.heading.columns.iter().map(member).collect::<Vec<_>>().join(","))?;
    }
    match (count, container) {
        (0, Container::Json) => writeln!(out, "[]")?,
        (0, _) => {}
        _ => out.write_all(end.as_bytes())?,
    }
    Ok(count)
}

/// A number only if JSON would spell it so, which keeps `007` and `1,200` as they are.
fn json_value(row: &Row, column: &Column) -> String {
    let text = String::from_utf8_lossy(row.cell(column));
    match column.kind {
        Kind::Number if text.is_empty() => "null".into(),
        Kind::Number if text.parse::<serde_json::Number>().is_ok() => text.into(),
        _ => serde_json::Value::from(text).to_string(),
    }
}
