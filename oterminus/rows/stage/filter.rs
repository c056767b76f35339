//! Keeps the rows that meet a condition.

use std::cmp::Ordering;
use std::ops::Range;

use jiff::civil::{Date, DateTime, Time};
use jiff::{Span, ToSpan, ZonedDateTime};

use super::Table;
use super::values::Values;
use crate::rows::cell::{self, Kind, Level, Number, Spelled, Stamp};
use crate::rows::condition::{Comparison, Condition, Operator};
use crate::rows::error::{Error, Result, listed, quoted};
use crate::rows::heading::{Column, Heading};
use crate::rows::read::{Row, Stream};
use crate::text;

const DATE_HINT: &str = "Write `2025-03-14`, `2025-03`, `yesterday`, `14:30` or `2h ago`.";

/// What a cell is compared with.
enum Operand {
    Empty,
    /// In lower case.
    Text(Vec<u8>),
    Number(Number),
    /// `5xx`, as the digit.
    Hundred(u8),
    Level(Level),
    /// By the clock as each cell writes it.
    Written(Range<DateTime>),
    /// By our own clock.
    Local(Range<DateTime>),
    TimeOfDay(Time),
}

struct Test {
    /// With none, it looks at each of `everywhere`.
    values: Option<Values>,
    everywhere: Vec<usize>,
    operator: Operator,
    operand: Operand,
    folded: Vec<u8>,
    /// Rows that a test for errors passed over, though they are worse.
    graver: usize,
}

pub fn apply(condition: &Condition, table: Table) -> Result<Table> {
    let tests = condition.0.iter().map(|it| Test::new(it, &table.heading)).collect::<Result<_>>()?;
    Ok(Table { stream: Box::new(Filter { source: table.stream, tests }), ..table })
}

struct Filter {
    source: Box<dyn Stream>,
    tests: Vec<Test>,
}

impl Stream for Filter {
    fn read(&mut self, row: &mut Row) -> Result<bool> {
        while self.source.read(row)? {
            for test in &mut self.tests {
                if test.passes(row)? {
                    return Ok(true);
                }
            }
        }
        self.tests.iter().filter_map(|test| test.values.as_ref()).try_for_each(Values::check)?;
        Ok(false)
    }

    fn notes(&self, notes: &mut Vec<String>) {
        self.source.notes(notes);
        notes.extend(self.tests.iter().filter_map(|test| test.values.as_ref()?.unreadable("Not compared")));
        if let [Test { graver: graver @ 1.., .. }] = self.tests[..] {
            notes.push(format!(
                "Left out, as critical or fatal: {}. `level >= error` takes such.",
                text::count(graver, "row")
            ));
        }
    }
}

impl Test {
    fn new(Comparison { column, operator, value }: &Comparison, heading: &Heading) -> Result<Self> {
        let column = column.as_ref().map(|name| heading.find(name)).transpose()?;
        let operand = match column {
            Some(column) if !operator.is_textual() => Operand::new(value, *operator, column)?,
            _ => Operand::Text(cell::folded(value.as_bytes())),
        };
        let everywhere =
            heading.verbatim.map_or_else(|| heading.columns.iter().map(|it| it.at).collect(), |at| vec![at]);
        Ok(Self {
            values: column.map(Values::new),
            everywhere,
            operator: *operator,
            operand,
            folded: Vec::new(),
            graver: 0,
        })
    }

    fn passes(&mut self, row: &Row) -> Result<bool> {
        let Self { values, everywhere, operator, operand, folded, graver } = self;
        let Some(values) = values else {
            let Operand::Text(wanted) = operand else { return Ok(false) };
            for at in everywhere {
                if text_passes(row.raw(*at), Operator::Contains, wanted, folded, row)? {
                    return Ok(*operator == Operator::Contains);
                }
            }
            return Ok(*operator == Operator::Lacks);
        };
        let cell = row.cell(&values.column);
        let ordering = match operand {
            Operand::Text(wanted) => return text_passes(cell, *operator, wanted, folded, row),
            Operand::Empty => (cell.is_empty() || values.column.kind != Kind::Text && cell::is_missing(cell))
                .then_some(Ordering::Equal),
            Operand::Number(wanted) => values.number(row)?.map(|number| number.cmp(wanted)),
            Operand::Hundred(wanted) => <[u8; 3]>::try_from(cell).ok().map(|[first, ..]| first.cmp(wanted)),
            Operand::Level(wanted) => {
                let ordering = Level::of(cell).map(|level| level.cmp(wanted));
                *graver += usize::from(
                    (*operator, *wanted, ordering) == (Operator::Is, Level::Error, Some(Ordering::Greater)),
                );
                ordering
            }
            Operand::Written(period) => values.stamp(row)?.map(|stamp| place(stamp.clock, period)),
            Operand::Local(period) => {
                values.stamp(row)?.map(|stamp| place(stamp.in_zone(values.zone()), period))
            }
            Operand::TimeOfDay(wanted) => values.stamp(row)?.map(|stamp| stamp.clock.time().cmp(wanted)),
        };
        Ok(holds(*operator, ordering))
    }
}

/// A cell that cannot be compared is not equal, and neither less nor more.
fn holds(operator: Operator, ordering: Option<Ordering>) -> bool {
    match operator {
        Operator::IsNot => ordering != Some(Ordering::Equal),
        Operator::Below => ordering.is_some_and(Ordering::is_lt),
        Operator::AtMost => ordering.is_some_and(Ordering::is_le),
        Operator::Above => ordering.is_some_and(Ordering::is_gt),
        Operator::AtLeast => ordering.is_some_and(Ordering::is_ge),
        _ => ordering == Some(Ordering::Equal),
    }
}

fn text_passes(
    cell: &[u8],
    operator: Operator,
    wanted: &[u8],
    folded: &mut Vec<u8>,
    row: &Row,
) -> Result<bool> {
    if !wanted.is_ascii() && str::from_utf8(cell).is_err() {
        return Err(Error::NotUtf8(row.origin.name().into(), quoted(wanted)));
    }
    cell::fold(cell, folded);
    Ok(match operator {
        Operator::Contains => memchr::memmem::find(folded, wanted).is_some(),
        Operator::Lacks => memchr::memmem::find(folded, wanted).is_none(),
        Operator::Starts => folded.starts_with(wanted),
        Operator::Ends => folded.ends_with(wanted),
        _ => holds(operator, (!cell.is_empty()).then(|| folded[..].cmp(wanted))),
    })
}

/// Before a period, in it, or after it.
fn place(time: DateTime, period: &Range<DateTime>) -> Ordering {
    if period.contains(&time) { Ordering::Equal } else { time.cmp(&period.start) }
}

impl Operand {
    fn new(value: &str, operator: Operator, column: &Column) -> Result<Self> {
        let is_equality = matches!(operator, Operator::Is | Operator::IsNot);
        let text = || Self::Text(cell::folded(value.as_bytes()));
        let unfit = |kind, hint| Error::Operand(listed([&*column.name]), kind, quoted(value), hint);
        // `10k` is not 10, and `007` is a code.
        let is_bare = |unit: &[u8]| !unit.iter().any(u8::is_ascii_alphabetic);
        let number = cell::amount(value.as_bytes())
            .filter(|it| is_bare(it.unit))
            .map(|it| Self::Number(it.number.first()));
        let is_code = matches!(value.as_bytes(), [b'0', b'0'..=b'9', ..]);
        match (column.kind, value.as_bytes()) {
            (_, []) => Ok(Self::Empty),
            (Kind::Number, [digit @ b'1'..=b'9', b'x' | b'X', b'x' | b'X']) => Ok(Self::Hundred(*digit)),
            (Kind::Level, name) => Ok(Level::of(name).map_or_else(text, Self::Level)),
            (Kind::Time, name) if is_equality && cell::is_missing(name) => Ok(text()),
            (Kind::Time, _) => period(value).ok_or_else(|| unfit("dates", DATE_HINT)),
            (Kind::Number, _) if is_equality && !is_code => Ok(number.unwrap_or_else(text)),
            _ if is_equality => Ok(text()),
            (Kind::Number, _) => number.ok_or_else(|| unfit("numbers", "Write it in digits, with no unit.")),
            (Kind::Empty, _) => Ok(number.or_else(|| period(value)).unwrap_or_else(text)),
            _ => Ok(number
                .or_else(|| period(value).filter(|it| !matches!(it, Self::TimeOfDay(_))))
                .unwrap_or_else(text)),
        }
    }
}

fn period(value: &str) -> Option<Operand> {
    let now = ZonedDateTime::now();
    let from = |start: DateTime, length: Span| start..start.saturating_add(length);
    let day = |date: Date| from(date.into(), 1.day());
    if let Some(age) = value.strip_suffix(" ago") {
        let start = now.checked_sub(age.replace("min", "m").parse::<Span>().ok()?).ok()?;
        return Some(Operand::Local(from(start.datetime(), 1.second())));
    }
    Some(match (value, value.matches(':').count(), cell::stamp(value.as_bytes(), now.date())) {
        ("today", ..) => Operand::Local(day(now.date())),
        ("yesterday", ..) => Operand::Local(day(now.date().yesterday().ok()?)),
        (_, _, Some(Spelled::Either(..))) => return None,
        (_, colons, Some(stamp)) => {
            let stamp @ Stamp { clock, offset } = stamp.first();
            let is_month = value.split(|c: char| !c.is_alphanumeric()).count() == 2;
            let length = match colons {
                0 if is_month => 1.month(),
                0 => 1.day(),
                1 => 1.minute(),
                _ => 1.second(),
            };
            match offset {
                Some(_) => Operand::Local(from(stamp.in_zone(now.time_zone()), length)),
                None => Operand::Written(from(clock, length)),
            }
        }
        (_, 0, None) if value.len() == 4 => {
            Operand::Written(from(Date::new(value.parse().ok()?, 1, 1).ok()?.into(), 1.year()))
        }
        (_, 0, None) => return None,
        _ => Operand::TimeOfDay(value.parse().or_else(|_| format!("0{value}").parse()).ok()?),
    })
}
