//! What the rows are grouped by: "per region", "monthly", "duplicate emails".

use super::reader::Reader;
use super::tags::{Tag, Thing};
use super::vocabulary::*;
use crate::rows::{Comparison, Condition, Grouping, Kind, Measure, Operator, Unit};
use std::ops::Range;

impl Reader<'_, '_> {
    pub fn add_grouping(&mut self, grouping: Grouping) {
        if !self.groupings().contains(&grouping) {
            self.summary().groupings.push(grouping);
        }
    }

    pub fn group_by(&mut self, tag: &Tag) {
        let column = self.settle(tag);
        // No two entries of a log have the same time.
        let is_a_day = self.is_log()
            && self.kind(column) == Kind::Time
            && self.sentence().lower(tag.start).starts_with("date");
        self.add_grouping(if is_a_day {
            Grouping::Period(Unit::Day, None)
        } else {
            Grouping::Column(self.name(column))
        });
    }

    /// Groups by a column, and keeps the groups whose measure compares so.
    pub fn keep_groups(&mut self, subject: &Tag, measure: Measure, operator: Operator, value: &str) {
        self.group_by(subject);
        self.inquiry.kept_groups.push(Condition(vec![Comparison {
            column: Some(measure.name()),
            operator,
            value: value.into(),
        }]));
        self.add_measure(measure);
    }

    /// "Hour" in "per hour" or "the busiest hour", unless a column has that name.
    pub fn group_by_period(&mut self, at: usize) -> Option<usize> {
        let (end, unit) = UNITS.iter().find_map(|(nouns, _, unit)| Some((self.phrase(at, nouns)?, *unit)))?;
        self.add_period(at..end, unit).map(|()| end)
    }

    fn add_period(&mut self, words: Range<usize>, unit: Unit) -> Option<()> {
        let columns: Vec<usize> = self.columns_of_kind(Kind::Time).collect();
        let named =
            self.free_columns().into_iter().find(|tag| tag.columns().iter().any(|it| columns.contains(it)));
        let column = match named {
            Some(tag) => self.settle_among(&tag, |kind| kind == Kind::Time),
            None => {
                self.ask_among(&format!("“{}”", self.text(words.clone())), &columns);
                *columns.first()?
            }
        };
        self.claim(words);
        self.add_grouping(Grouping::Period(unit, (columns.len() > 1).then(|| self.name(column))));
        Some(())
    }

    pub fn read_groups(&mut self) {
        for at in 0..self.sentence().len() {
            if let Some((end, unit)) =
                UNITS.iter().find_map(|(_, adverbs, unit)| Some((self.phrase(at, adverbs)?, *unit)))
            {
                self.add_period(at..end, unit);
            } else if let Some(end) = self.phrase(at, GROUP).filter(|end| !self.is_a_sort_key(at..*end)) {
                let mut next = self.skip(end, "the, their, its, each");
                while let Some(after) = self.read_one_group(next) {
                    self.claim(at..end);
                    let is_listed = self.sentence().is(after, "and");
                    next = self.skip(after, "and, by, per, then");
                    if !is_listed
                        || self
                            .column_at(next)
                            .is_some_and(|tag| !tag.columns().iter().all(|it| self.repeats(*it)))
                    {
                        break;
                    }
                }
            }
        }
        if let Some(found) = self.take(BREAKDOWN) {
            let subject =
                self.free_columns().into_iter().find(|tag| tag.columns().iter().all(|it| self.repeats(*it)));
            match subject.filter(|_| self.groupings().is_empty()) {
                Some(subject) => self.group_by(&subject),
                None if self.groupings().is_empty()
                    && self.spelled(found.start, "summary, summarize, summarise").is_some()
                    && self.tags.is_empty() =>
                {
                    match self.column_named("level, status").filter(|_| self.is_log()) {
                        Some(column) => self.add_grouping(Grouping::Column(self.name(column))),
                        None => self.inquiry.is_description = true,
                    }
                }
                None if self.groupings().is_empty() => self.ask_for_a_column("it to go by"),
                None => _ = self.take("break, down"),
            }
        }
        if let Some(found) =
            self.find(REPEATED).filter(|_| self.find(DISTINCT).or(self.find(DEDUPLICATE)).is_none())
        {
            let subject = self.free_columns().into_iter().next();
            if let Some(subject) = subject {
                self.claim(found);
                self.keep_groups(&subject, Measure::Count, Operator::Above, "1");
            }
        }
    }

    fn read_one_group(&mut self, at: usize) -> Option<usize> {
        let Some(tag) = self.column_at(at) else { return self.group_by_period(at) };
        self.group_by(&tag);
        Some(self.skip(tag.end, "code, column, name"))
    }

    /// "By" names a key after "sort" or "top 3", and wherever it names numbers that are no labels.
    fn is_a_sort_key(&self, words: Range<usize>) -> bool {
        let next = self.skip(words.end, "the, their, its");
        let is_amount =
            |tag: Tag| tag.columns().iter().all(|it| self.kind(*it) == Kind::Number && !self.repeats(*it));
        let follows_a_sort = (0..=words.start)
            .rev()
            .take_while(|at| *at == words.start || self.sentence().lower(*at) != "by")
            .any(|at| self.sorts_at(at));
        let is_ranked = self.mentions("top, bottom")
            || self.find(GREATEST).or(self.find(LEAST)).is_some()
            || self.find(DESCENDING).or(self.find(ASCENDING)).is_some();
        let is_summed = [COUNT, SUM, MEAN, BREAKDOWN]
            .iter()
            .any(|list| self.find(list).is_some_and(|found| found.start < words.start));
        let is_timed = self.find(LATEST).or(self.find(EARLIEST)).is_some();
        self.text(words.clone()).eq_ignore_ascii_case("by")
            && (follows_a_sort
                || !is_summed && (is_timed || is_ranked && self.column_at(next).is_some_and(is_amount)))
    }

    /// "Order" is a verb only at the start of a clause.
    pub fn sorts_at(&self, at: usize) -> bool {
        let is_first = self.back_over(at, "please, now, and, then, can, could, you") == 0;
        self.spelled(at, SORT).is_some()
            || is_first
                && self.sentence().lower(at) == "order"
                && self.tags.iter().all(|it| it.start != at || it.thing == Thing::Rows)
    }
}
