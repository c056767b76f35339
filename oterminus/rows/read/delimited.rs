//! CSV, TSV and their like: the separator, the heading, and the rows that are not data.

use std::cmp::Reverse;
use std::io::{self, Read};

use csv::{ByteRecord, Reader, ReaderBuilder};

use super::input::{Dialect, HEAD_BYTES, Input, Rationed, filled_lines};
use super::{Format, Opened, Records};
use crate::rows::cell::{is_missing, is_number, is_time};
use crate::rows::error::{Error, Result, quoted};

/// Of those that fit equally well, the first is taken: a comma may be a decimal one.
const SEPARATORS: [u8; 4] = *b"\t;|,";
/// So many records are looked at to find the separator and the heading.
const SURVEYED: usize = 200;
/// It is put after the text, and ends up inside a cell only if a quote was left open.
const END: &[u8] = b"\n\x1a";
const TOTALS: [&str; 6] = ["total", "totals", "total:", "grand total", "sum", "subtotal"];

fn reader<R: Read>(source: R, separator: u8) -> Reader<R> {
    let mut builder = ReaderBuilder::new();
    builder
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(HEAD_BYTES)
        .from_reader(source)
}

fn filled(record: &ByteRecord) -> impl Iterator<Item = &[u8]> {
    record.iter().map(<[u8]>::trim_ascii).filter(|cell| !cell.is_empty())
}

/// How the start of a file looks with one separator.
struct Survey {
    separator: u8,
    records: Vec<ByteRecord>,
    /// The commonest number of cells, and how many records have it.
    width: usize,
    agreeing: usize,
}

impl Survey {
    fn new(head: &[u8], separator: u8) -> Self {
        let records = reader(Unpadded::new(head, separator), separator).into_byte_records();
        let records: Vec<_> = records.take(SURVEYED).map_while(|record| record.ok()).collect();
        let widths = || records.iter().filter(|record| !is_aside(record)).map(ByteRecord::len);
        let counted = widths().map(|width| (widths().filter(|own| *own == width).count(), width));
        let (agreeing, width) = counted.max().unwrap_or((0, 1));
        Self { separator, records, width, agreeing }
    }

    /// Whether the separator cuts the lines into a table, and does not just occur in them, as the
    /// comma does in one column of prices.
    fn is_table(&self) -> bool {
        let mut records = self.records.iter().filter(|record| !is_aside(record));
        let is_one_column = |first: &ByteRecord| {
            first.len() == 1
                && records
                    .clone()
                    .skip(1)
                    .all(|record| is_number(&record.iter().collect::<Vec<_>>().join(&self.separator)))
        };
        let is_one_column = records.clone().next().is_some_and(is_one_column);
        let is_headed = records.next().is_some_and(|first| first.len() > 1 && first.iter().all(is_name));
        (self.width > 1 || is_headed && self.records.iter().filter(|it| it.len() > 1).count() > 1)
            && !is_one_column
    }

    /// The index of the heading, or of the first row if there is none. Titles lie above it.
    fn start(&self) -> usize {
        let data = || self.records.iter().enumerate().filter(|(_, record)| !is_aside(record));
        let fullest = data()
            .filter(|(_, it)| it.len() == self.width)
            .map(|(_, it)| filled(it).count())
            .max()
            .unwrap_or(1);
        // A heading may leave the first cell empty, or the columns after it unnamed.
        let is_wide = |record: &ByteRecord| {
            let names = filled(record).count();
            let is_index = names + 1 == fullest && record.get(0).is_some_and(<[u8]>::is_empty);
            record.len() >= fullest && (2 * names > fullest || is_index)
        };
        let first = data().find(|(_, record)| is_wide(record)).map(|(at, _)| at);
        let is_heading = |record: &ByteRecord| filled(record).count() > 1 && filled(record).all(is_name);
        // One that is too short for its rows is still the heading, and they are then refused.
        let short = first.filter(|at| !is_heading(&self.records[*at])).and_then(|at| at.checked_sub(1));
        short
            .filter(|at| is_heading(&self.records[*at]))
            .or(first)
            .or(data().next().map(|(at, _)| at))
            .unwrap_or(0)
    }

    /// Whether a record has nothing but signs such as `kg` or `$`, each above a number.
    fn is_units(&self, at: usize) -> bool {
        let Some([units, below, ..]) = self.records.get(at..) else { return false };
        let is_unit = |(unit, below): (&[u8], &[u8])| {
            unit.is_empty() || !is_missing(unit) && !unit.iter().any(u8::is_ascii_digit) && is_number(below)
        };
        units.len() > 1 && units.iter().zip(below).all(is_unit)
    }

    /// Whether the record at `start` names the columns. Numbers may do so, as years do, if the
    /// first cell is a name above a column of names.
    fn is_headed(&self, start: usize) -> bool {
        let Some(first) = self.records.get(start) else { return false };
        let is_year =
            |cell: &[u8]| matches!(cell, [b'1', b'9', _, _] | [b'2', b'0', _, _]) && is_number(cell);
        let count = |fits: &dyn Fn(&[u8]) -> bool| filled(first).filter(|cell| fits(cell)).count();
        let is_over_values = |(at, cell): (usize, &[u8])| {
            let mut below =
                self.records[start + 1..].iter().filter_map(|it| it.get(at)).map(<[u8]>::trim_ascii);
            !cell.is_empty()
                && is_name(cell)
                && below.next().is_some_and(|it| !is_name(it))
                && below.all(|it| it.is_empty() || !is_name(it))
        };
        let is_series = count(&is_name) > 0 && (count(&is_year) > 1 || count(&is_time) > 2);
        filled(first).all(is_name) || is_series || first.iter().enumerate().any(is_over_values)
    }
}

fn is_name(cell: &[u8]) -> bool {
    !is_number(cell.trim_ascii()) && !is_time(cell.trim_ascii())
}

/// An empty row, a comment, or a spreadsheet's line that names the separator.
fn is_aside(record: &ByteRecord) -> bool {
    let mut cells = filled(record);
    cells
        .next()
        .is_none_or(|first| first.starts_with(b"sep=") || first.starts_with(b"# ") && cells.next().is_none())
}

fn survey(input: &Input, dialect: &Dialect, head: &[u8]) -> Survey {
    let declared =
        filled_lines(head).next().and_then(|line| match line.strip_prefix(b"\"").unwrap_or(line) {
            [b's', b'e', b'p', b'=', separator, ..] => Some(*separator),
            _ => None,
        });
    if let Some(separator) = dialect.separator.or(declared) {
        return Survey::new(head, separator);
    }
    let surveys = SEPARATORS.into_iter().filter(|it| head.contains(it)).map(|it| Survey::new(head, it));
    let best = surveys.filter(Survey::is_table).min_by_key(|it| Reverse(it.agreeing));
    // With one column, a comma is a part of its cells.
    let is_csv = input.has_ending(&["csv"]) && !head.contains(&b',');
    best.unwrap_or_else(|| Survey::new(head, if is_csv { b',' } else { b'\t' }))
}

pub fn open(input: &Input, dialect: &Dialect, head: &[u8]) -> Result<Opened> {
    let survey = survey(input, dialect, head);
    let (separator, start) = (survey.separator, survey.start());
    let is_headed = !dialect.has_no_heading && survey.is_headed(start);
    let text = input.open(dialect)?.into_inner().chain(END);
    let is_padded = head.windows(2).any(|pair| pair == [separator, b' ']);
    let text = if is_padded { Rationed::new(Unpadded::new(text, separator)) } else { Rationed::new(text) };
    let mut table = Table {
        reader: reader(text, separator),
        input: input.clone(),
        heading: None,
        width: usize::MAX,
        keeps_totals: dialect.keeps_totals,
        held: None,
        total: None,
    };
    let mut first = ByteRecord::new();
    for _ in 0..start + usize::from(is_headed) {
        table.read_any(&mut first)?;
    }
    if is_headed && survey.is_units(start + 1) {
        table.read_any(&mut ByteRecord::new())?;
    }
    let used = |record: &ByteRecord| {
        record.len() - record.iter().rev().take_while(|it| it.trim_ascii().is_empty()).count()
    };
    let widest = survey.records.iter().skip(start).map(used).max().unwrap_or(1);
    table.width = if is_headed { widest.clamp(used(&first), first.len()) } else { widest.max(survey.width) };
    let name = |at: usize| match first
        .get(at)
        .map(<[u8]>::trim_ascii)
        .filter(|name| is_headed && !name.is_empty())
    {
        Some(name) => String::from_utf8_lossy(name).into(),
        None => (at + 1).to_string(),
    };
    let names = (0..table.width).map(name).collect();
    table.heading = (is_headed && table.width > 1).then_some(first);
    Ok(Opened { format: Format::Delimited(separator), names, is_headed, records: Box::new(table) })
}

struct Table {
    reader: Reader<Rationed>,
    input: Input,
    /// Files that were joined end to end repeat it.
    heading: Option<ByteRecord>,
    width: usize,
    keeps_totals: bool,
    /// The record after one that looked like a total.
    held: Option<ByteRecord>,
    /// The label of the last row, which was left out.
    total: Option<String>,
}

impl Table {
    fn read_any(&mut self, record: &mut ByteRecord) -> Result<bool> {
        self.reader.get_mut().start_row();
        let is_read =
            self.reader.read_byte_record(record).map_err(|error| self.input.fault()(error.into()))?;
        if record.as_slice().ends_with(END) {
            return Err(Error::OpenQuote { file: self.input.name.clone(), line: line_of(record) });
        }
        Ok(is_read && record.as_slice() != &END[1..])
    }

    fn read_data(&mut self, record: &mut ByteRecord) -> Result<bool> {
        if let Some(held) = self.held.take() {
            *record = held;
            return Ok(true);
        }
        while self.read_any(record)? {
            let is_comment =
                record.len() == 1 && self.width > 1 && matches!(record.as_slice(), [b'#', ..] | b"```");
            let is_heading = self.heading.as_ref().is_some_and(|it| it.as_slice() == record.as_slice());
            if is_comment || is_heading || record.as_slice().trim_ascii_start().is_empty() {
                continue;
            }
            if record.len() > self.width {
                if record.iter().skip(self.width).any(|cell| !cell.trim_ascii().is_empty()) {
                    let (file, line) = (self.input.name.clone(), line_of(record));
                    return Err(Error::Ragged { file, line, cells: record.len(), columns: self.width });
                }
                record.truncate(self.width);
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// The label of a row that a spreadsheet adds under its figures.
    fn total_label<'a>(&self, record: &'a ByteRecord) -> Option<&'a [u8]> {
        let label = filled(record).next().filter(|_| !self.keeps_totals && self.width > 1)?;
        let is_total = TOTALS.iter().any(|total| label.eq_ignore_ascii_case(total.as_bytes()));
        (is_total && filled(record).skip(1).all(is_number)).then_some(label)
    }
}

fn line_of(record: &ByteRecord) -> u64 {
    record.position().map_or(0, csv::Position::line)
}

impl Records for Table {
    fn read(&mut self, record: &mut ByteRecord) -> Result<bool> {
        if !self.read_data(record)? {
            return Ok(false);
        }
        if let Some(label) = self.total_label(record) {
            let mut next = ByteRecord::new();
            if !self.read_data(&mut next)? {
                self.total = Some(quoted(label));
                return Ok(false);
            }
            self.held = Some(next);
        }
        Ok(true)
    }

    fn notes(&self) -> Vec<String> {
        let note = |label| {
            format!("Left out: the last row of {}, {label}. `--with-totals` keeps it.", self.input.name)
        };
        self.total.iter().map(note).collect()
    }
}

/// Drops the spaces after a separator, since a quote that follows them would be taken for text.
struct Unpadded<R> {
    source: R,
    separator: u8,
    place: Place,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    CellStart,
    Bare,
    Quoted,
    AfterQuote,
}

impl<R> Unpadded<R> {
    fn new(source: R, separator: u8) -> Self {
        Self { source, separator, place: Place::CellStart }
    }

    fn keeps(&mut self, byte: u8) -> bool {
        self.place = match (self.place, byte) {
            (Place::Quoted, b'"') => Place::AfterQuote,
            (Place::Quoted, _) | (Place::CellStart | Place::AfterQuote, b'"') => Place::Quoted,
            (Place::CellStart, b' ') => return false,
            (_, byte) if byte == self.separator || b"\r\n".contains(&byte) => Place::CellStart,
            _ => Place::Bare,
        };
        true
    }
}

impl<R: Read> Read for Unpadded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (length, mut kept) = (self.source.read(buffer)?, 0);
            for at in 0..length {
                buffer[kept] = buffer[at];
                kept += usize::from(self.keeps(buffer[at]));
            }
            if kept > 0 || length == 0 {
                return Ok(kept);
            }
        }
    }
}
