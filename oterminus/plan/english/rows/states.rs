//! Conditions that need no value: "no email", "out of stock", "active".

use super::conditions::COPULAS;
use super::reader::{Reader, only};
use super::tags::{Tag, Thing, Value};
use super::vocabulary::*;
use crate::plan::english::words::Words;
use crate::rows::{Kind, Operator};
use std::ops::Range;

const TRUTHS: [(&str, &str); 4] = [("true", "false"), ("yes", "no"), ("y", "n"), ("1", "0")];

/// Its words, and what it compares the column with.
type State = (Words, Operator, &'static str);

impl Reader<'_, '_> {
    /// A condition that a column's name makes with no value: "no email", "out of stock", "active".
    pub fn state(&mut self, at: usize) -> Option<()> {
        let tag = self.column_at(at)?;
        let column = only(tag.columns().iter().copied())?;
        let (words, operator, value) = self.emptiness(&tag).or_else(|| {
            (!self.has_another_part(&tag)).then_some(())?;
            self.truth(&tag, column)
                .or_else(|| self.stock(&tag, column))
                .or_else(|| self.presence(&tag, column))
        })?;
        self.add_comparison(words, Some(column), operator, value);
        Some(())
    }

    fn free_before(&self, tag: &Tag, list: &'static str) -> Option<Range<usize>> {
        self.ends_before(tag.start, list).filter(|found| self.is_free(found.start))
    }

    /// The first word after a column that says something of it.
    fn predicate(&self, tag: &Tag) -> usize {
        let is_copula =
            |at: &usize| is_listed(COPULAS, self.sentence().lower(*at)) && self.phrase(*at, EMPTY).is_none();
        tag.end + (tag.end..).take_while(is_copula).count()
    }

    /// Whether the column is given a value, grouped by, measured or shown.
    fn has_another_part(&self, tag: &Tag) -> bool {
        let next = self.predicate(tag);
        let is_own = |value: &Value| value.column.is_some_and(|it| tag.columns().contains(&it));
        self.tag_at(next)
            .is_some_and(|it| matches!(&it.thing, Thing::Value(values) if values.iter().any(is_own)))
            || self.number(next).is_some()
            || self.spelled(next, "true, false, yes, no").or(self.spelled(tag.end, COLUMN)).is_some()
            || [GROUP, SUM, MEAN].iter().any(|list| self.free_before(tag, list).is_some())
    }

    fn emptiness(&self, tag: &Tag) -> Option<State> {
        let next = self.predicate(tag);
        let after = self.phrase(next, EMPTY).map(|end| self.bridge(tag.start..next) | Words::span(next..end));
        let before = self.free_before(tag, "missing, empty, blank, null, lacking, lack");
        Some((after.or(before.map(|found| Words::span(found.start..tag.end)))?, Operator::Is, ""))
    }

    fn truth(&self, tag: &Tag, column: usize) -> Option<State> {
        let values = &self.sample.values[column];
        let is_all = |(yes, no): &&(&str, &str)| {
            values.iter().all(|it| it.eq_ignore_ascii_case(yes) || it.eq_ignore_ascii_case(no))
        };
        // A column of nothing but ones may be a count.
        let least = if self.kind(column) == Kind::Number { 2 } else { 1 };
        TRUTHS
            .iter()
            .find(is_all)
            .filter(|_| values.len() >= least)
            .map(|(yes, _)| (tag.words(), Operator::Is, *yes))
    }

    fn stock(&self, tag: &Tag, column: usize) -> Option<State> {
        (self.kind(column) == Kind::Number && self.heading_says(column, "stock")).then_some(())?;
        let out = self.free_before(tag, "out of, no").map(|found| (found.start, Operator::AtMost));
        let held = self.free_before(tag, "are in, is in, still in, not in").filter(|_| !self.mentions(SUM));
        let (start, operator) = out.or(held.map(|found| (found.end - 1, Operator::Above)))?;
        Some((Words::span(start..tag.end), operator, "0"))
    }

    /// "With an email", or "with no email", whose denial is then taken as any is.
    fn presence(&self, tag: &Tag, column: usize) -> Option<State> {
        let is_text = self.kind(column) != Kind::Number;
        let has_gaps = self.sample.filled[column] < self.sample.rows;
        let is_denied =
            self.negation(tag.words()).any() && self.free_before(tag, "no, without, have, has").is_some();
        let is_had = self.ends_before(tag.start, "have, has, with").is_some()
            && self.sentence().follows(tag.start, "a|an");
        let is_meant = is_denied && (has_gaps || is_text) && !self.mentions(COLUMN)
            || is_had && is_text && self.predicate(tag) == tag.end;
        is_meant.then(|| (tag.words(), Operator::IsNot, ""))
    }
}
