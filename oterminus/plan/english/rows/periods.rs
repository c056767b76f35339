//! When the rows are from: "in the last hour", "yesterday", "since March", "after 14:00".

use jiff::{ToSpan, ZonedDateTime};

use super::reader::{Reader, only};
use super::tags::Thing;
use crate::plan::english::slots::{amounts, dates};
use crate::plan::english::words::Words;
use crate::rows::{self, Kind, Operator};

const SIDES: [(&str, Operator); 5] = [
    ("since, from, on or after, starting", Operator::AtLeast),
    ("after, later than, newer than", Operator::Above),
    ("before, earlier than, older than, prior to", Operator::Below),
    ("until, till, up to, through, on or before", Operator::AtMost),
    ("in, on, during, for, of", Operator::Is),
];

/// A stretch of time, as the values that start it and end it.
struct Stretch {
    first: String,
    last: String,
    /// It goes on until now, so that to be in it is to be after its start.
    is_open: bool,
    end: usize,
}

impl Stretch {
    fn of(value: String, end: usize) -> Self {
        Self { first: value.clone(), last: value, is_open: false, end }
    }
}

impl Reader<'_, '_> {
    pub fn mentions_a_period(&self) -> bool {
        self.columns_of_kind(Kind::Time).next().is_some()
            && self.scan.free().iter().any(|at| self.stretch(at).is_some())
    }

    /// Whether "last" or a number here starts a length of time, and so counts no rows.
    pub fn starts_a_period(&self, at: usize) -> bool {
        self.columns_of_kind(Kind::Time).next().is_some() && self.stretch(at).is_some()
    }

    pub fn read_periods(&mut self) {
        if self.columns_of_kind(Kind::Time).next().is_some() {
            for at in 0..self.sentence().len() {
                self.is_free(at).then(|| self.read_between(at).or_else(|| self.read_period(at)));
            }
        }
    }

    fn read_between(&mut self, at: usize) -> Option<()> {
        let from = self.stretch(self.phrase(at, "between, from")?)?;
        let to = self.stretch(self.phrase(from.end, "and, to, until, through")?)?;
        let (column, words) = self.dated(at, to.end)?;
        self.add_bounds(column, words, &from.first, &to.last)?;
        // "Between 11pm and 2am" runs over midnight, so either bound will do.
        if is_a_clock(&from.first) && is_a_clock(&to.last) && from.first > to.last {
            let (until, _) = self.inquiry.conditions.pop().zip(self.condition_words.pop())?;
            self.inquiry.conditions.last_mut()?.0.extend(until.0);
        }
        Some(())
    }

    fn read_period(&mut self, at: usize) -> Option<()> {
        let side = SIDES
            .iter()
            .filter_map(|(list, operator)| Some((self.phrase(at, list)?, *operator)))
            .max_by_key(|(end, _)| *end);
        let (start, operator) = side.unwrap_or((at, Operator::Is));
        let start = self.skip(start, "the");
        let is_an_age =
            self.spelled(at, "older than, newer than").is_some() && self.column_named("age").is_none();
        let age = amounts::duration(self.sentence(), start)
            .filter(|_| is_an_age)
            .map(|(minutes, end)| Stretch::of(ago(minutes), end));
        let stretch = age.or_else(|| self.stretch(start))?;
        // A bare 2024 may be an amount, and "from March" is in March.
        let is_bare_number = self.number(start).is_some_and(|(_, end)| end == stretch.end);
        let is_amount = self
            .column_before(at)
            .is_some_and(|tag| tag.columns().iter().all(|it| self.kind(*it) == Kind::Number));
        let is_compared = side.is_none()
            && self
                .ends_before(
                    at,
                    "than, over, above, under, below, least, most, top, first, >, <, and, between",
                )
                .is_some();
        (!(is_bare_number
            && (is_amount && (side.is_none() || self.column_named("year").is_some()) || is_compared)))
            .then_some(())?;
        let onwards = self
            .phrase(stretch.end, "on, onwards, onward, or later")
            .filter(|_| self.spelled(at, "from, in").is_some());
        let onwards =
            onwards.filter(|end| self.spelled(stretch.end, "on").is_none() || *end == self.sentence().len());
        let operator = match operator {
            _ if onwards.is_some() => Operator::AtLeast,
            Operator::AtLeast if self.spelled(at, "from").is_some() => Operator::Is,
            operator => operator,
        };
        let (column, words) = self.dated(at, onwards.unwrap_or(stretch.end))?;
        let Stretch { first, last, is_open, .. } = stretch;
        if self.spelled(at, "since").is_some() && is_a_clock(&first) && !self.mentions("today, yesterday") {
            self.scan.warnings.push(format!("{first} is taken on each day. For one day, add “today”."));
        }
        match operator {
            Operator::Is if is_open => self.add_comparison(words, Some(column), Operator::AtLeast, &first),
            Operator::Is if first != last => return self.add_bounds(column, words, &first, &last),
            Operator::Is if first.len() == "00:00".len() && first.contains(':') => return None,
            Operator::Above | Operator::AtMost => self.add_comparison(words, Some(column), operator, &last),
            _ => self.add_comparison(words, Some(column), operator, &first),
        }
        Some(())
    }

    /// The column of dates that some words are about, and those words with its name.
    fn dated(&mut self, at: usize, end: usize) -> Option<(usize, Words)> {
        let has_dates = |tag: &super::tags::Tag| tag.columns().iter().any(|it| self.kind(*it) == Kind::Time);
        if let Some(tag) = self
            .column_before(at)
            .filter(|tag| has_dates(tag) && self.ends_before(tag.start, super::vocabulary::GROUP).is_none())
        {
            let words = self.bridge(tag.start..end);
            return Some((self.settle_among(&tag, |kind| kind == Kind::Time), words));
        }
        let columns: Vec<usize> = self.columns_of_kind(Kind::Time).collect();
        self.ask_among(&format!("“{}”", self.text(at..end)), &columns);
        Some((*columns.first()?, Words::span(at..end)))
    }

    fn stretch(&self, at: usize) -> Option<Stretch> {
        let (sentence, word) = (self.sentence(), self.sentence().lower(at));
        let is_tagged =
            self.tag_at(at).is_some_and(|tag| tag.thing != Thing::Rows && self.number(at).is_none());
        if !self.is_free(at)
            || is_tagged
            || word == "may" && !sentence.follows(at, "joint|since|before|after|until|between")
        {
            return None;
        }
        let today = ZonedDateTime::now().date();
        let monday = today.saturating_sub(i64::from(today.weekday().to_monday_zero_offset()).days());
        let is_calendar =
            word == "last" && !sentence.follows(at, "the") && self.spelled(at + 1, "month, year").is_some();
        let length = self
            .phrase(at, "last, past, previous")
            .filter(|_| !is_calendar)
            .and_then(|next| amounts::duration(sentence, next));
        if let Some((minutes, end)) = length {
            return Some(Stretch { is_open: true, ..Stretch::of(ago(minutes), end) });
        }
        if let Some((minutes, end)) =
            amounts::duration(sentence, at).filter(|(_, end)| sentence.lower(*end) == "ago")
        {
            let day = (minutes % amounts::DAY == 0)
                .then(|| {
                    today.checked_sub(jiff::Span::new().try_days((minutes / amounts::DAY) as i64).ok()?).ok()
                })
                .flatten();
            let first = day.map_or_else(|| ago(minutes), |day| day.to_string());
            return Some(Stretch { is_open: day.is_none(), ..Stretch::of(first, end + 1) });
        }
        if let Some(end) = self.phrase(at, "this week") {
            return Some(Stretch { is_open: true, ..Stretch::of(monday.to_string(), end) });
        }
        if let Some(end) = self.phrase(at, "this morning") {
            return Some(Stretch { last: format!("{today} 11:59"), ..Stretch::of(today.to_string(), end) });
        }
        if let [b'q', quarter @ b'1'..=b'4'] = word.as_bytes() {
            let last = 3 * (quarter - b'0');
            let said =
                Some(sentence.lower(at + 1)).filter(|year| year.len() == 4 && self.number(at + 1).is_some());
            let year = said.map(String::from).or_else(|| self.only_year(last - 2..=last))?;
            let end = at + 1 + usize::from(said.is_some());
            return Some(Stretch {
                last: format!("{year}-{last:02}"),
                ..Stretch::of(format!("{year}-{:02}", last - 2), end)
            });
        }
        self.day(at).or_else(|| self.clock(at).map(|(time, end)| Stretch::of(time, end)))
    }

    fn day(&self, at: usize) -> Option<Stretch> {
        let (sentence, word) = (self.sentence(), self.sentence().lower(at));
        if self.spelled(at, "today, yesterday, this afternoon, this evening").is_some() {
            return (word != "this").then(|| Stretch::of(word.into(), at + 1));
        }
        let Some((period, end)) = dates::period(sentence, at) else {
            return (word.len() > "1.2.34".len() && rows::is_time(word.as_bytes()))
                .then(|| Stretch::of(sentence.tokens[at].text.clone(), at + 1));
        };
        let mut text = period.text();
        // "March" is the March that the table has, which need not be the last one.
        let has_year =
            self.text(at..end).split(|c: char| !c.is_ascii_digit()).any(|digits| digits.len() == 4);
        if !has_year && !sentence.is(at, "this|last") && !word.ends_with("day") {
            let month = text.get(5..7)?.parse().ok()?;
            text.replace_range(..4, &self.only_year(month..=month)?);
        }
        match self.clock(self.skip(end, "at")).filter(|_| text.len() == "2000-01-01".len()) {
            Some((time, end)) => Some(Stretch::of(format!("{text} {time}"), end)),
            None => Some(Stretch::of(text, end)),
        }
    }

    /// The year in which the table has these months, if there is no doubt of it.
    fn only_year(&self, months: std::ops::RangeInclusive<u8>) -> Option<String> {
        let seen = || {
            self.columns_of_kind(Kind::Time)
                .flat_map(|column| &self.sample.values[column])
                .filter_map(|it| it.split_once('-'))
        };
        let years = |months: &std::ops::RangeInclusive<u8>| -> std::collections::BTreeSet<&str> {
            seen()
                .filter(|(_, month)| month.parse().is_ok_and(|month| months.contains(&month)))
                .map(|(year, _)| year)
                .collect()
        };
        let found =
            Some(years(&months)).filter(|years| !years.is_empty()).unwrap_or_else(|| years(&(1..=12)));
        only(found).filter(|_| self.sample.is_whole || self.is_log()).map(String::from)
    }

    /// "14:30", "2pm", "9 am", "noon".
    fn clock(&self, at: usize) -> Option<(String, usize)> {
        let (word, next) = (self.sentence().lower(at), self.sentence().lower(at + 1));
        let (time, end) = match (word, next) {
            ("noon" | "midday", _) => return Some(("12:00".into(), at + 1)),
            (_, "am" | "pm") => (format!("{word}{next}"), at + 2),
            _ => (word.into(), at + 1),
        };
        let time = ["%H:%M", "%H:%M:%S", "%I%P", "%I:%M%P"]
            .iter()
            .find_map(|format| jiff::civil::Time::strptime(format, &time).ok())?;
        Some((time.strftime(if time.second() == 0 { "%R" } else { "%T" }).to_string(), end))
    }
}

fn is_a_clock(time: &str) -> bool {
    time.find(':') == Some("00".len())
}

fn ago(minutes: u64) -> String {
    let units = [(amounts::DAY, "d"), (60, "h")];
    let (length, unit) =
        units.into_iter().find(|(length, _)| minutes.is_multiple_of(*length)).unwrap_or((1, "min"));
    format!("{}{unit} ago", minutes / length)
}
