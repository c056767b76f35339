//! Sizes, ages and dates, as they are typed.

use std::ops::Range;

use jiff::civil::Date;
use jiff::{Span, ZonedDateTime};

use super::*;

word! {
    /// Each unit is 1,024 times the last.
    pub struct ByteSize(Text, "a size such as `500`, `20K` or `1.5G`", |text| bytes_in(text).is_some())
}

word! {
    pub struct Moment(Text, "an age such as `90min`, `12h`, `30d`, `2w`, `6mo` or `1y`, or a date", |text| {
        age_in(text).is_some() || days_in(text, Date::ZERO).is_some()
    })
}

word! {
    pub struct Period(Text, "`today`, `yesterday`, or a date such as `2024`, `2024-03` \
        or `2024-03-15`", |text| {
        days_in(text, Date::ZERO).is_some()
    })
}

impl ByteSize {
    pub fn bytes(&self) -> u64 {
        bytes_in(&self.0).unwrap_or_default()
    }
}

impl Moment {
    /// In seconds since 1970. A date is its first moment.
    pub fn second(&self, now: &ZonedDateTime) -> i64 {
        match age_in(&self.0) {
            Some(age) => now.saturating_sub(age).timestamp().as_second(),
            None => Period(self.0.clone()).seconds(now).start,
        }
    }
}

impl Period {
    /// In seconds since 1970, by the local clock.
    pub fn seconds(&self, now: &ZonedDateTime) -> Range<i64> {
        let second = |day: Date| {
            day.to_zoned_datetime(now.time_zone().clone()).map_or(i64::MAX, |it| it.timestamp().as_second())
        };
        days_in(&self.0, now.date()).map_or(0..0, |days| second(days.start)..second(days.end))
    }
}

fn number_and_unit(text: &str) -> (&str, String) {
    let (number, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    (number, unit.to_ascii_lowercase())
}

fn bytes_in(text: &str) -> Option<u64> {
    let (number, unit) = number_and_unit(text);
    let prefix =
        unit.strip_suffix("ib").filter(|it| !it.is_empty()).or(unit.strip_suffix('b')).unwrap_or(&unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|own| *own == prefix)?;
    Some((number.parse::<f64>().ok()? * 1024f64.powi(power as i32)) as u64)
}

fn age_in(text: &str) -> Option<Span> {
    let (number, unit) = number_and_unit(text);
    let (number, span) = (number.parse::<i64>().ok()?, Span::new());
    match unit.as_str() {
        "s" => span.try_seconds(number).ok(),
        "min" => span.try_minutes(number).ok(),
        "h" => span.try_hours(number).ok(),
        "d" => span.try_days(number).ok(),
        "w" => span.try_weeks(number).ok(),
        "mo" => span.try_months(number).ok(),
        "y" => span.try_years(number).ok(),
        _ => None,
    }
}

fn days_in(text: &str, today: Date) -> Option<Range<Date>> {
    let (first, length) = match (text, text.split('-').collect::<Vec<_>>().as_slice()) {
        ("today", _) => (today, Span::new().days(1)),
        ("yesterday", _) => (today.yesterday().ok()?, Span::new().days(1)),
        (_, [year]) if year.len() == 4 => (format!("{text}-01-01").parse().ok()?, Span::new().years(1)),
        (_, [_, _]) => (format!("{text}-01").parse().ok()?, Span::new().months(1)),
        (_, [_, _, day]) if day.len() == 2 => (text.parse().ok()?, Span::new().days(1)),
        _ => return None,
    };
    Some(first..first.checked_add(length).ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_ages_and_dates_are_read_or_refused() {
        assert_eq!(
            ["500", "20K", "1.5mb", "2GiB"].map(bytes_in),
            [500, 20 << 10, 3 << 19, 2 << 30].map(Some)
        );
        assert_eq!(["", "K", "5x", "-1", "5ib"].map(bytes_in), [None; 5]);
        let now: ZonedDateTime = "2024-03-31T12:00:00+00:00[UTC]".parse().unwrap();
        let day = |second| jiff::Timestamp::from_second(second).unwrap().strftime("%F").to_string();
        assert_eq!(
            ["2w", "1mo", "2021"].map(|it| day(Moment(it.into()).second(&now))),
            ["2024-03-17", "2024-02-29", "2021-01-01"]
        );
        assert_eq!(
            ["2023-12", "yesterday"].map(|it| day(Period(it.into()).seconds(&now).end)),
            ["2024-01-01", "2024-03-31"]
        );
        // `5m` could be minutes or months.
        assert!(["5m", "30", "2024-13", "2024-02-30"].iter().all(|it| Moment::parse(it.as_ref()).is_none()));
    }
}
