//! Reads one column's cells as numbers or times, and keeps count of those that are neither.

use std::net::IpAddr;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::rows::cell::{self, DateOrder, Kind, Level, Mark, Number, Spelled, Stamp};
use crate::rows::error::{Error, Result, listed, quoted};
use crate::rows::heading::Column;
use crate::rows::read::Row;
use crate::text;

/// What a cell is ordered by.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Number(Number),
    Time(DateTime),
    Level(Level),
    Address(IpAddr),
    /// In lower case.
    Text(Vec<u8>),
}

/// A reader of one column, which refuses a mix of units and counts the cells that it leaves out.
pub struct Values {
    pub column: Column,
    zone: Option<TimeZone>,
    /// The first number's unit, and its cell.
    unit: Option<(Vec<u8>, String)>,
    taken: usize,
    empty: usize,
    unreadable: usize,
    first_unreadable: String,
}

impl Values {
    pub fn new(column: &Column) -> Self {
        let (zone, unit, taken, empty, unreadable, first_unreadable) = Default::default();
        Self { column: column.clone(), zone, unit, taken, empty, unreadable, first_unreadable }
    }

    pub fn zone(&mut self) -> &TimeZone {
        self.zone.get_or_insert_with(TimeZone::system)
    }

    pub fn number(&mut self, row: &Row) -> Result<Option<Number>> {
        let cell = row.cell(&self.column);
        let Some(amount) = cell::amount(cell) else { return Ok(self.leave_out(cell)) };
        // `==` would call `memcmp`, which is very slow on two empty slices where it uses AVX-512.
        if self.unit.as_ref().is_none_or(|(unit, _)| unit.iter().ne(amount.unit)) {
            self.meet_unit(amount.unit, cell)?;
        }
        self.taken += 1;
        Ok(Some(match amount.number {
            Spelled::Either(_, comma) if row.origin.mark(&self.column, cell)? == Mark::Comma => comma,
            number => number.first(),
        }))
    }

    /// A sign such as `$` may be left off some cells. A word such as `k` or `kg` may not.
    fn meet_unit(&mut self, unit: &[u8], cell: &[u8]) -> Result<()> {
        let is_sign = |unit: &[u8]| unit != b"%" && !unit.iter().any(u8::is_ascii_alphabetic);
        match &self.unit {
            Some((known, _)) if unit.is_empty() && is_sign(known) || known.eq_ignore_ascii_case(unit) => {}
            Some((known, one)) if !(known.is_empty() && is_sign(unit)) => {
                return Err(Error::MixedUnits { column: self.name(), one: one.clone(), other: quoted(cell) });
            }
            _ => self.unit = Some((unit.into(), quoted(cell))),
        }
        Ok(())
    }

    pub fn stamp(&mut self, row: &Row) -> Result<Option<Stamp>> {
        let cell = row.cell(&self.column);
        let stamp = match cell::stamp(cell, row.origin.written) {
            Some(Spelled::Either(_, month))
                if row.origin.date_order(&self.column, cell)? == DateOrder::MonthFirst =>
            {
                month
            }
            Some(stamp) => stamp.first(),
            None => {
                match (cell::epoch(cell), cell::serial(cell).filter(|_| self.column.kind == Kind::Time)) {
                    (Some(instant), _) => Stamp { clock: self.zone().to_datetime(instant), offset: None },
                    (_, Some(day)) => Stamp { clock: day.into(), offset: None },
                    _ => return Ok(self.leave_out(cell)),
                }
            }
        };
        self.taken += 1;
        Ok(Some(stamp))
    }

    /// `None` for a cell that is empty, or is not of its column's kind.
    pub fn key(&mut self, row: &Row) -> Result<Option<Key>> {
        let cell = row.cell(&self.column);
        if self.column.kind == Kind::Empty && !cell::is_missing(cell) {
            let mut census = cell::Census::default();
            census.add(cell);
            self.column.kind = census.kind(&[]);
        }
        Ok(match self.column.kind {
            Kind::Number | Kind::Empty => self.number(row)?.map(Key::Number),
            Kind::Time => self.stamp(row)?.map(|stamp| Key::Time(stamp.in_zone(self.zone()))),
            Kind::Level => Level::of(cell).map(Key::Level),
            Kind::Text if cell.is_empty() => self.leave_out(cell),
            Kind::Text => {
                let address = str::from_utf8(cell).ok().and_then(|text| text.parse().ok());
                Some(address.map_or_else(|| Key::Text(cell::folded(cell)), Key::Address))
            }
        })
    }

    fn leave_out<T>(&mut self, cell: &[u8]) -> Option<T> {
        match (cell, self.unreadable) {
            ([], _) => self.empty += 1,
            (_, 0) => (self.unreadable, self.first_unreadable) = (1, quoted(cell)),
            _ => self.unreadable += 1,
        }
        None
    }

    fn name(&self) -> String {
        listed([&*self.column.name])
    }

    fn wanted(&self) -> &'static str {
        if self.column.kind == Kind::Time { "dates" } else { "numbers" }
    }

    /// Fails if the column is text, and no cell of it could be read.
    pub fn check(&self) -> Result<()> {
        match self.column.kind == Kind::Text && self.taken == 0 && self.unreadable > 0 {
            true => Err(Error::NoValues {
                column: self.name(),
                wanted: self.wanted(),
                cell: self.first_unreadable.clone(),
            }),
            false => Ok(()),
        }
    }

    /// Says what was `done` with the cells that could not be read.
    pub fn unreadable(&self, done: &str) -> Option<String> {
        let (cells, name, wanted) = (text::count(self.unreadable, "cell"), self.name(), self.wanted());
        (self.unreadable > 0).then(|| {
            format!("{done}, as not {wanted}: {cells} of {name}, such as {}.", self.first_unreadable)
        })
    }

    /// All that a person should know beside a sum or an average.
    pub fn notes(&self) -> impl Iterator<Item = String> + use<> {
        let empty = (self.empty > 0)
            .then(|| format!("Left out, as empty: {} of {}.", text::count(self.empty, "cell"), self.name()));
        let unit = self.unit.as_ref().filter(|(unit, _)| !unit.is_empty());
        [
            self.unreadable("Left out"),
            empty,
            unit.map(|(unit, _)| format!("The unit of {} is {}.", self.name(), quoted(unit))),
        ]
        .into_iter()
        .flatten()
    }
}
