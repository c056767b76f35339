//! Days, months and years.

use std::ops::RangeInclusive;

use jiff::civil::Date;
use jiff::{Span, ToSpan, ZonedDateTime};

use super::amounts;
use crate::plan::english::sentence::Sentence;

const MONTHS: &str = "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const YEARS: RangeInclusive<i16> = 1970..=2099;

/// A span of the calendar, by its first day.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Period {
    Year(Date),
    Month(Date),
    Day(Date),
}

impl Period {
    fn parts(self) -> (Date, Span, &'static str) {
        match self {
            Self::Year(first) => (first, 1.year(), "%Y"),
            Self::Month(first) => (first, 1.month(), "%Y-%m"),
            Self::Day(day) => (day, 1.day(), "%F"),
        }
    }

    /// As ISO 8601 writes it.
    pub fn text(self) -> String {
        let (first, _, format) = self.parts();
        first.strftime(format).to_string()
    }

    pub fn day_after(self) -> String {
        let (first, length, _) = self.parts();
        first.saturating_add(length).to_string()
    }
}

/// The period whose words start here, and where they end. A month or a weekday alone is the latest one.
pub fn period(sentence: &Sentence, at: usize) -> Option<(Period, usize)> {
    let word = sentence.lower(at);
    let starts_one = word.starts_with(|c: char| c.is_ascii_digit()) || position(MONTHS, word).is_some();
    let is_relative = sentence.is(at, "today|yesterday|this|last") || position(WEEKDAYS, word).is_some();
    if starts_one || is_relative { period_from(sentence, at) } else { None }
}

/// The first day of a time that runs until now, as after "since" or in "this month".
pub fn start(sentence: &Sentence, at: usize) -> Option<(Date, usize)> {
    let (period, end) = match () {
        () if sentence.follows(at, "since") => period(sentence, at),
        () if sentence.follows(at, "this") => period(sentence, at - 1),
        () => None,
    }?;
    Some((period.parts().0, end))
}

/// The first call reads the list of all time zones, which takes longer than the rest of a request.
fn today() -> Date {
    ZonedDateTime::now().date()
}

fn period_from(sentence: &Sentence, at: usize) -> Option<(Period, usize)> {
    let (word, next) = (sentence.lower(at), sentence.lower(at + 1));
    let latest = |name: &str| {
        let wanted = position(WEEKDAYS, name).filter(|_| name.ends_with("day"))?;
        let mut days = today().series((-1).day());
        days.find(|day| day.weekday().to_monday_one_offset() == wanted).map(Period::Day)
    };
    let back = i8::from(word == "last");
    match (word, next) {
        ("today", _) => Some((Period::Day(today()), at + 1)),
        ("this", "morning" | "afternoon" | "evening") => Some((Period::Day(today()), at + 2)),
        ("yesterday", _) => Some((Period::Day(today().yesterday().ok()?), at + 1)),
        // "The last month" is the last 30 days.
        ("last", _) if sentence.follows(at, "the") => None,
        ("this" | "last", "month") => Some((Period::Month(today().first_of_month() - back.months()), at + 2)),
        ("this" | "last", "year") => Some((Period::Year(today().first_of_year() - back.years()), at + 2)),
        ("this" | "last", _) => Some((latest(next)?, at + 2)),
        _ => latest(word)
            .or_else(|| in_figures(word))
            .map(|it| (it, at + 1))
            .or_else(|| with_month(sentence, at)),
    }
}

fn in_figures(word: &str) -> Option<Period> {
    let period = match word.split('-').count() {
        1 => Period::Year(Date::new(word.parse().ok()?, 1, 1).ok()?),
        2 => Period::Month(format!("{word}-01").parse().ok()?),
        _ => Period::Day(word.parse().ok()?),
    };
    YEARS.contains(&period.parts().0.year()).then_some(period)
}

/// "March", "March 2024", "3 March", "March 3rd, 2024".
fn with_month(sentence: &Sentence, at: usize) -> Option<(Period, usize)> {
    let day = |at| {
        let (day, end) = amounts::ordinal(sentence, at).or(amounts::number(sentence, at))?;
        Some((i8::try_from(day).ok()?, end))
    };
    let past_of = |at: usize| at + usize::from(sentence.lower(at) == "of");
    let before = day(at);
    let at = before.map_or(at, |(_, end)| past_of(end));
    let month = position(MONTHS, sentence.lower(at))?;
    let after = day(at + 1).filter(|_| before.is_none());
    let end = after.map_or(at + 1, |(_, end)| end);
    let day = before.or(after).map(|(day, _)| day);
    let (year, end) = match sentence.lower(past_of(end)).parse().ok().filter(|year| YEARS.contains(year)) {
        Some(year) => (year, past_of(end) + 1),
        None => {
            let today = today();
            (today.year() - i16::from((month, day.unwrap_or(1)) > (today.month(), today.day())), end)
        }
    };
    let first = Date::new(year, month, day.unwrap_or(1)).ok()?;
    Some((if day.is_some() { Period::Day(first) } else { Period::Month(first) }, end))
}

/// Counted from 1. A name's first three letters will do.
fn position(names: &str, word: &str) -> Option<i8> {
    (1..)
        .zip(names.split_ascii_whitespace())
        .find_map(|(at, name)| (name == word || name[..3] == *word).then_some(at))
}
