//! Dates and times as tables and logs write them.

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ToSpan};

use super::Spelled;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
/// As in POSIX, a year of two digits is from 1969 to 2068.
const FIRST_SHORT_YEAR: u64 = 69;

/// Which number comes first in `01/02/2025`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// A stretch of the calendar or the clock, to group by.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Unit {
    Minute,
    Hour,
    Day,
    Week,
    Month,
    Year,
}

impl Unit {
    pub fn name(self) -> &'static str {
        ["minute", "hour", "day", "week", "month", "year"][self as usize]
    }

    /// The one that a time lies in, written so that text order is time order.
    pub fn label(self, time: DateTime) -> impl std::fmt::Display {
        time.strftime(["%F %R", "%F %H:00", "%F", "%G-W%V", "%Y-%m", "%Y"][self as usize])
    }
}

/// A time by the clock as it is written, and that clock's offset if it is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    pub clock: DateTime,
    pub offset: Option<Offset>,
}

impl Stamp {
    /// What a clock in this zone showed. A stamp with no offset is taken to be from there.
    pub fn in_zone(self, zone: &TimeZone) -> DateTime {
        let instant = self.offset.and_then(|offset| offset.to_timestamp(self.clock).ok());
        instant.map_or(self.clock, |instant| zone.to_datetime(instant))
    }
}

/// A whole cell. The first convention is the day first. A date with no year is the last such
/// before the file was `written`.
pub fn stamp(cell: &[u8], written: Date) -> Option<Spelled<Stamp>> {
    leading_stamp(cell, written).filter(|(_, length)| *length == cell.len()).map(|(stamp, _)| stamp)
}

/// Seconds or milliseconds since 1970, for a time from 2001 on.
pub fn epoch(cell: &[u8]) -> Option<Timestamp> {
    let mut cursor = Cursor(cell);
    let (number, length) = cursor.number()?;
    let nanoseconds = cursor.attempt(Cursor::fraction).unwrap_or(0);
    match (length, cursor.0) {
        (10, []) => Timestamp::new(number as i64, nanoseconds).ok(),
        (13, []) => Timestamp::from_millisecond(number as i64).ok(),
        _ => None,
    }
}

/// A spreadsheet's count of days, for a date from 1954 to 2064.
pub fn serial(cell: &[u8]) -> Option<Date> {
    const DAY_ZERO: Date = Date::constant(1899, 12, 30);
    let days =
        str::from_utf8(cell).ok()?.parse::<i32>().ok().filter(|days| (20_000..60_000).contains(days))?;
    DAY_ZERO.checked_add(days.days()).ok()
}

/// The stamp that a text starts with, and its length.
pub fn leading_stamp(text: &[u8], written: Date) -> Option<(Spelled<Stamp>, usize)> {
    let mut cursor = Cursor(text);
    cursor.attempt(|it| it.name(&WEEKDAYS).map(|_| it.skip(b", ")));
    let day = cursor.attempt(Cursor::day_first).or_else(|| cursor.attempt(Cursor::month_name_first))?;
    let time = cursor.attempt(|it| it.one_of(b"T ,:_").map(|_| it.skip(b" ")).and_then(|()| it.time()));
    let offset = time.and_then(|_| cursor.attempt(Cursor::offset));
    let year = match day.year {
        Some(year) => year,
        None => time.and(cursor.attempt(Cursor::late_year).or_else(|| day.latest_year(written)))?,
    };
    let on = |month: u64, day: u64| {
        let date = Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()?;
        Some(Stamp { clock: date.to_datetime(time.unwrap_or_default()), offset })
    };
    let stamp = match day.may_swap {
        true => Spelled::of(on(day.month, day.day), on(day.day, day.month))?,
        false => Spelled::Plain(on(day.month, day.day)?),
    };
    Some((stamp, text.len() - cursor.0.len()))
}

struct Day {
    year: Option<u64>,
    month: u64,
    day: u64,
    may_swap: bool,
}

impl Day {
    fn latest_year(&self, written: Date) -> Option<u64> {
        // The writer's clock may be in a later zone.
        let limit = written.saturating_add(1.day());
        let is_later = (self.month, self.day) > (limit.month() as u64, limit.day() as u64);
        u64::try_from(limit.year() - i16::from(is_later)).ok()
    }
}

#[derive(Clone, Copy)]
struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    /// Moves on only if `read` succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    fn run(&mut self, fits: impl Fn(&u8) -> bool) -> &'a [u8] {
        let (run, rest) = self.0.split_at(self.0.iter().take_while(|byte| fits(byte)).count());
        self.0 = rest;
        run
    }

    fn skip(&mut self, signs: &[u8]) {
        self.run(|byte| signs.contains(byte));
    }

    fn one_of(&mut self, signs: &[u8]) -> Option<u8> {
        let (first, rest) = self.0.split_first().filter(|(first, _)| signs.contains(first))?;
        self.0 = rest;
        Some(*first)
    }

    /// Its value and its length.
    fn number(&mut self) -> Option<(u64, usize)> {
        let digits = self.run(u8::is_ascii_digit);
        let value = digits
            .iter()
            .try_fold(0u64, |sum, digit| sum.checked_mul(10)?.checked_add((digit - b'0').into()));
        value.filter(|_| !digits.is_empty()).zip(Some(digits.len()))
    }

    fn short_number(&mut self) -> Option<u64> {
        self.number().filter(|(_, length)| *length <= 2).map(|(number, _)| number)
    }

    fn word(&mut self, words: &[&str]) -> Option<usize> {
        let word = self.run(u8::is_ascii_alphabetic);
        words.iter().position(|own| word.eq_ignore_ascii_case(own.as_bytes()))
    }

    /// Counted from 1. A name's first three letters will do.
    fn name(&mut self, names: &[&str]) -> Option<u64> {
        let word = Some(self.run(u8::is_ascii_alphabetic)).filter(|word| word.len() >= 3)?;
        let starts =
            |name: &str| name.as_bytes().get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
        (1..).zip(names).find_map(|(number, name)| starts(name).then_some(number))
    }

    fn year(&mut self) -> Option<u64> {
        match self.number()? {
            (year, 4) => Some(year),
            (year @ FIRST_SHORT_YEAR.., 2) => Some(1900 + year),
            (year, 2) => Some(2000 + year),
            _ => None,
        }
    }

    /// After the day in `Mar 3, 2025`, or the time in `Mar 3 10:00:00 2025`.
    fn late_year(&mut self) -> Option<u64> {
        self.one_of(b", ")?;
        self.skip(b" ");
        self.number()
            .filter(|(year, length)| *length == 4 && (1000..2200).contains(year))
            .map(|(year, _)| year)
    }

    fn ordinal_ending(&mut self) {
        self.attempt(|it| it.word(&["st", "nd", "rd", "th"]));
    }

    /// `2025-03-14`, `2025-03`, `14/03/2025`, `14.3.25`, `14 Mar 2025`.
    fn day_first(&mut self) -> Option<Day> {
        let (first, length) = self.number()?;
        self.ordinal_ending();
        let sign = self.one_of(b"-/. ")?;
        if length <= 2
            && let Some(month) = self.attempt(|it| it.name(&MONTHS))
        {
            self.skip(b"-/., ");
            return Some(Day { year: Some(self.year()?), month, day: first, may_swap: false });
        }
        let month = self.short_number().filter(|_| sign != b' ')?;
        if length == 4 && sign == b'-' && self.0.is_empty() {
            return Some(Day { year: Some(first), month, day: 1, may_swap: false });
        }
        self.one_of(&[sign])?;
        match length {
            4 => Some(Day { year: Some(first), month, day: self.short_number()?, may_swap: false }),
            // Nobody who writes dots puts the month first.
            1 | 2 => Some(Day { year: Some(self.year()?), month, day: first, may_swap: sign != b'.' }),
            _ => None,
        }
    }

    /// `March 14th, 2025`, `Mar 2025`, and syslog's `Mar 14`.
    fn month_name_first(&mut self) -> Option<Day> {
        let month = self.name(&MONTHS)?;
        self.skip(b".");
        if let Some(year) = self.attempt(Self::late_year) {
            return Some(Day { year: Some(year), month, day: 1, may_swap: false });
        }
        self.skip(b" ");
        let day = self.short_number()?;
        self.ordinal_ending();
        Some(Day { year: self.attempt(Self::late_year), month, day, may_swap: false })
    }

    fn time(&mut self) -> Option<Time> {
        let hour = self.short_number()?;
        let part = |it: &mut Self| it.one_of(b":").and_then(|_| it.short_number());
        let (minute, second) = (part(self)?, self.attempt(part));
        let nanoseconds = second.and_then(|_| self.attempt(Self::fraction)).unwrap_or(0);
        let half = self.attempt(|it| {
            it.skip(" \u{202f}".as_bytes());
            it.word(&["am", "pm"])
        });
        let hour = half.map_or(hour, |half| hour % 12 + 12 * half as u64);
        Time::new(hour as i8, minute as i8, second.unwrap_or(0).min(59) as i8, nanoseconds).ok()
    }

    /// In nanoseconds.
    fn fraction(&mut self) -> Option<i32> {
        self.one_of(b".,")?;
        let digits = Some(self.run(u8::is_ascii_digit)).filter(|digits| !digits.is_empty())?;
        Some(digits.iter().chain(&[b'0'; 9]).take(9).fold(0, |sum, digit| sum * 10 + i32::from(digit - b'0')))
    }

    fn offset(&mut self) -> Option<Offset> {
        self.attempt(|it| it.one_of(b" "));
        let utc = self.attempt(|it| it.word(&["z", "utc", "gmt"])).map(|_| Offset::UTC);
        self.attempt(Self::signed_offset).or(utc)
    }

    fn signed_offset(&mut self) -> Option<Offset> {
        let sign = if self.one_of(b"+-")? == b'+' { 60 } else { -60 };
        let minutes = match self.number()? {
            (both, 4) => both / 100 * 60 + both % 100,
            (hours, 2) => {
                hours * 60 + self.attempt(|it| it.one_of(b":").and_then(|_| it.short_number())).unwrap_or(0)
            }
            _ => return None,
        };
        Offset::from_seconds(sign * minutes as i32).ok()
    }
}
