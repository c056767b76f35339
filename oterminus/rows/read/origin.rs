//! The file that a row came from, which settles how its numbers and dates are spelled.

use std::cell::RefCell;

use csv::ByteRecord;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;

use super::input::{Dialect, Input};
use super::{Extent, Format};
use crate::rows::cell::{DateOrder, Mark, Spelled, amount, stamp};
use crate::rows::error::{Error, Result, listed, quoted};
use crate::rows::heading::Column;

/// A cell such as `1,200` or `01/02/2025` sends it through the whole column, once, for cells that
/// can be read in only one way.
pub struct Origin {
    input: Input,
    dialect: Dialect,
    pub format: Format,
    /// The day on which the file was last changed.
    pub written: Date,
    marks: RefCell<Vec<(String, Mark)>>,
    orders: RefCell<Vec<(String, DateOrder)>>,
}

/// Which of two conventions some cell of a column gives away.
#[derive(Clone, Copy, Default)]
struct Evidence {
    first: bool,
    second: bool,
}

impl Evidence {
    fn add<T>(&mut self, cell: Option<Spelled<T>>) {
        self.first |= matches!(cell, Some(Spelled::OnlyFirst(_)));
        self.second |= matches!(cell, Some(Spelled::OnlySecond(_)));
    }

    fn verdict<T>(self, first: T, second: T) -> Option<T> {
        (self.first != self.second).then_some(if self.first { first } else { second })
    }
}

fn remembered<T: Copy>(
    known: &RefCell<Vec<(String, T)>>,
    column: &Column,
    find: impl FnOnce() -> Result<T>,
) -> Result<T> {
    if let Some((_, value)) = known.borrow().iter().find(|(name, _)| *name == column.name) {
        return Ok(*value);
    }
    find().inspect(|value| known.borrow_mut().push((column.name.clone(), *value)))
}

impl Origin {
    pub(super) fn new(input: &Input, dialect: &Dialect, format: Format) -> Self {
        let modified = input
            .path
            .metadata()
            .and_then(|it| it.modified())
            .ok()
            .and_then(|it| Timestamp::try_from(it).ok());
        let written = Offset::UTC.to_datetime(modified.unwrap_or_else(Timestamp::now)).date();
        let (marks, orders) = Default::default();
        Self { input: input.clone(), dialect: dialect.clone(), format, written, marks, orders }
    }

    pub fn name(&self) -> &str {
        &self.input.name
    }

    pub fn mark(&self, column: &Column, cell: &[u8]) -> Result<Mark> {
        if let Some(mark) = column.is_computed.then_some(Mark::Point).or(self.dialect.decimal) {
            return Ok(mark);
        }
        remembered(&self.marks, column, || {
            let evidence = self.survey(column, |cell| amount(cell).map(|it| it.number))?;
            let customary = (!evidence.first && self.uses_point(cell)).then_some(Mark::Point);
            evidence.verdict(Mark::Point, Mark::Comma).or(customary).ok_or_else(|| Error::DecimalMark {
                file: self.name().into(),
                column: listed([&*column.name]),
                cell: quoted(cell),
            })
        })
    }

    /// Where the comma is the decimal mark, spreadsheets separate with semicolons.
    fn uses_point(&self, cell: &[u8]) -> bool {
        match self.format {
            Format::Delimited(b',') => true,
            Format::Delimited(b';') => false,
            _ => !cell.contains(&b','),
        }
    }

    pub fn date_order(&self, column: &Column, cell: &[u8]) -> Result<DateOrder> {
        if let Some(order) = self.dialect.dates {
            return Ok(order);
        }
        remembered(&self.orders, column, || {
            let evidence = self.survey(column, |cell| stamp(cell, self.written))?;
            evidence.verdict(DateOrder::DayFirst, DateOrder::MonthFirst).ok_or_else(|| Error::DateOrder {
                file: self.name().into(),
                column: listed([&*column.name]),
                cell: quoted(cell),
            })
        })
    }

    fn survey<T>(&self, column: &Column, read: impl Fn(&[u8]) -> Option<Spelled<T>>) -> Result<Evidence> {
        let mut file = super::open(&self.input, &self.dialect, Extent::Whole)?;
        let (mut evidence, mut record) = (Evidence::default(), ByteRecord::new());
        let at = file.names.iter().position(|name| name.eq_ignore_ascii_case(&column.name));
        while let Some(at) = at
            && file.records.read(&mut record)?
        {
            evidence.add(record.get(at).and_then(|cell| read(cell.trim_ascii())));
        }
        Ok(evidence)
    }
}
