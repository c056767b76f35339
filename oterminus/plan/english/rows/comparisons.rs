//! Conditions on numbers: "over 950", "between 10 and 20", "older than 40".

use super::reader::{Reader, only};
use super::tags::{Tag, Thing};
use super::vocabulary::*;
use crate::plan::english::slots::amounts;
use crate::plan::english::words::Words;
use crate::rows::{Function, Kind, Measure, Operator};
use std::ops::Range;

impl Reader<'_, '_> {
    /// A number with its unit: "$50", "50 dollars", "2 MB".
    pub fn amount(&self, at: usize) -> Option<(String, usize)> {
        let size = amounts::size(self.sentence(), at)
            .filter(|_| self.is_log() && !self.sentence().lower(at).ends_with('k'));
        let (number, end) = size.map(|(bytes, end)| (bytes.to_string(), end)).or_else(|| self.number(at))?;
        Some((number, self.skip(self.skip(end, CURRENCIES), "degrees, years old")))
    }

    /// The column that the numbers in `words` measure, and those words with its own.
    fn measured(&mut self, words: Range<usize>) -> Option<(usize, Words)> {
        let is_numeric =
            |tag: &Tag| tag.columns().iter().any(|it| matches!(self.kind(*it), Kind::Number | Kind::Empty));
        let before = self.column_before(words.start).filter(is_numeric);
        let after = self
            .column_at(self.skip(words.end, "in, of, for, on"))
            .filter(is_numeric)
            .filter(|_| !self.sentence().tokens[words.end - 1].pause);
        if let Some(tag) = before.or(after) {
            let joint = self.back_over(tag.start, "and, or");
            let is_shared = joint < tag.start
                && self.column_until(joint).is_some_and(|other| {
                    self.is_numeric(&other)
                        && self.ends_before(other.start, "where, with, whose, both, either").is_some()
                });
            if is_shared {
                self.unable("Give each column its own test: “amount over 5 and qty over 5”.");
            }
            // The "no" of "no more than" is the comparison's own.
            let all = self.bridge(tag.start.min(words.start)..tag.end.max(words.end)) | Words::span(words);
            return Some((self.settle_among(&tag, |kind| kind == Kind::Number), all));
        }
        // "over 10 and under 20"
        let joint = self.back_over(words.start, "and, or, but, is, not");
        let previous = self.condition_words.iter().position(|it| it.end() == joint && joint < words.start);
        let name = previous.and_then(|at| self.inquiry.conditions[at].0.first()?.column.clone());
        let same = self.columns_of_kind(Kind::Number).find(|column| Some(self.name(*column)) == name);
        let is_year = self
            .number(words.end - 1)
            .is_some_and(|(year, _)| year.len() == 4 && (year.starts_with("19") || year.starts_with("20")));
        let year = self.column_named("year").filter(|_| is_year);
        let is_money = self.text(words.clone()).contains(['$', '€', '£'])
            || self.spelled(words.end - 1, CURRENCIES).is_some();
        let money = self.column_named(MONEY).filter(|_| is_money);
        let column = same.or(year).or(money).or_else(|| self.column_spanning(words.clone()));
        if column.is_none() {
            self.ask_for_a_column(&format!("“{}” about", self.text(words.clone())));
        }
        Some((column.unwrap_or_default(), Words::span(words)))
    }

    /// The one column of amounts, or else the one whose values lie on both sides of this number.
    fn column_spanning(&mut self, words: Range<usize>) -> Option<usize> {
        if let found @ Some(_) = only(self.amounts()) {
            return found;
        }
        let number: f64 = words
            .clone()
            .find_map(|at| self.number(at))
            .map_or(Some(0.0), |(number, _)| number.parse().ok())?;
        let spans = |column: &usize| {
            let values = || {
                self.sample.values[*column].iter().filter_map(|cell| crate::rows::magnitude(cell.as_bytes()))
            };
            values().any(|value| value <= number) && values().any(|value| value >= number)
        };
        let column = only(self.amounts().filter(spans))?;
        self.scan.warnings.push(format!(
            "“{}” was taken to be about {}.",
            self.text(words),
            crate::text::quote(self.name(column))
        ));
        Some(column)
    }

    /// "Between 10 and 20", which takes in both.
    pub fn range(&mut self, at: usize) -> Option<()> {
        if let Some(year) = self.column_named("year").filter(|it| self.kind(*it) == Kind::Number)
            && let Some(decade) = self
                .sentence()
                .lower(at)
                .strip_suffix("0s")
                .filter(|it| it.len() == 3 && it.parse::<u8>().is_ok())
        {
            self.add_bounds(year, Words::one(at), &format!("{decade}0"), &format!("{decade}9"))?;
        }
        let (low, next) = self.amount(self.phrase(at, "between, from")?)?;
        let (high, end) = self.amount(self.phrase(next, "and, to, through")?)?;
        let (column, words) = self.measured(at..self.skip(end, "inclusive"))?;
        self.add_bounds(column, words, &low, &high)
    }

    pub fn comparison(&mut self, at: usize) -> Option<()> {
        for (quality, (list, operator)) in QUALITIES
            .iter()
            .flat_map(|it| [(it, (it.more, Operator::Above)), (it, (it.less, Operator::Below))])
        {
            if let Some(next) = self.phrase(at, list)
                && let Some(column) = self.column_named(quality.headings)
            {
                let (number, end) = self.amount(next)?;
                let end =
                    self.column_at(end).filter(|tag| tag.columns() == [column]).map_or(end, |tag| tag.end);
                self.add_comparison(Words::span(at..end), Some(column), operator, &number);
                return Some(());
            }
        }
        if let Some(end) = self.phrase(at, "negative") {
            let (column, words) = self.measured(at..end)?;
            self.add_comparison(words, Some(column), Operator::Below, "0");
            return Some(());
        }
        let leading = COMPARATORS
            .iter()
            .filter_map(|(list, operator)| Some((self.phrase(at, list)?, *operator)))
            .max_by_key(|(end, _)| *end);
        let leading = leading.or_else(|| Some((self.phrase(at, "since")?, Operator::AtLeast)));
        let (number, end) = self.amount(leading.map_or(at, |(end, _)| end))?;
        let trailing = [(OR_MORE, Operator::AtLeast), (OR_LESS, Operator::AtMost)]
            .into_iter()
            .find_map(|(list, it)| Some((self.phrase(end, list)?, it)));
        let plus = self.sentence().lower(end - 1).ends_with('+').then_some((end, Operator::AtLeast));
        let (end, operator) = leading.map(|(_, operator)| (end, operator)).or(trailing).or(plus)?;
        if self.about_groups(at..end, operator, &number).is_none() {
            let (column, words) = self.measured(at..end)?;
            self.add_comparison(words, Some(column), operator, &number);
        }
        Some(())
    }

    /// "Customers with more than 5 orders", "regions with a total amount over 1000".
    fn about_groups(&mut self, words: Range<usize>, operator: Operator, number: &str) -> Option<()> {
        let subject = self
            .free_columns()
            .into_iter()
            .find(|tag| tag.end <= words.start && tag.columns().iter().all(|it| self.repeats(*it)))?;
        let counted = self
            .tag_at(words.end)
            .filter(|tag| tag.thing == Thing::Rows)
            .map(|tag| tag.end)
            .or(self.phrase(words.end, "times"));
        let measure = match counted {
            Some(end) => {
                self.claim(words.start..end);
                Measure::Count
            }
            None => {
                let tag = self.column_before(words.start)?;
                let functions = [(SUM, Function::Sum), (MEAN, Function::Mean)];
                let (found, function) = functions
                    .into_iter()
                    .find_map(|(list, it)| Some((self.ends_before(tag.start, list)?, it)))?;
                (subject.end <= found.start && self.ends_before(subject.start, GROUP).is_none())
                    .then_some(())?;
                let column = self.settle(&tag);
                self.scan.taken |= self.bridge(found.start..words.end);
                Measure::Of(function, self.name(column))
            }
        };
        self.keep_groups(&subject, measure, operator, number);
        Some(())
    }
}
