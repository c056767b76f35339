//! Which columns are shown, and whether each value is shown once.

use super::reader::Reader;
use super::tags;
use super::tags::Thing;
use super::vocabulary::*;
use crate::rows::{Condition, Function, Kind, Measure, Operator};

impl Reader<'_, '_> {
    pub fn read_description(&mut self) {
        if self.tags.iter().all(|tag| tag.thing == Thing::Rows) && self.take(DESCRIPTION).is_some() {
            self.inquiry.is_description = true;
            while self
                .take(DESCRIPTION)
                .or_else(|| self.take(ABOUT_COLUMNS))
                .or_else(|| self.take(COUNT))
                .is_some()
            {}
        }
    }

    /// The columns that no other pass had a use for are the ones to show.
    pub fn read_columns(&mut self, is_saved: bool) {
        let is_distinct = self.take(DISTINCT).is_some() || is_saved && self.take(DEDUPLICATE).is_some();
        while is_distinct && self.take(DISTINCT).is_some() {}
        if self.inquiry.summary.is_some() {
            // "Each one once" adds nothing to groups. Beside a sum it would.
            if is_distinct && self.groupings().is_empty() {
                self.scan.ask("Different in which column? Name it, as in “how many different customers”.");
            }
            return;
        }
        let tags = self.free_columns();
        if self.read_dropped_columns(&tags).is_some() {
            return;
        }
        // "The revenue from desks" is one figure.
        if let [only] = &tags[..]
            && self.spelled(only.start, TAKINGS).is_some()
            && self.is_numeric(only)
            && self.inquiry.order == Default::default()
            && self.inquiry.last.is_none()
            && !self.mentions(COLUMN)
        {
            let column = self.settle(only);
            return self.add_measure(Measure::Of(Function::Sum, self.name(column)));
        }
        let lists_values = matches!(&tags[..], [only] if self.asks_for_values(only));
        let is_denied = |it: &Condition| it.0.iter().any(|test| test.operator == Operator::IsNot);
        if lists_values && self.inquiry.conditions.iter().any(is_denied) && self.mentions(HAS_NONE) {
            self.unable("OTerminus cannot pick the groups that lack a row. Ask which have one.");
        }
        let names_rows = matches!(&tags[..], [only] if !is_distinct && self.names_the_rows(only));
        for tag in tags {
            let column = self.settle(&tag);
            if !names_rows && !self.inquiry.columns.contains(&self.name(column)) {
                self.inquiry.columns.push(self.name(column));
            }
        }
        if is_distinct && self.inquiry.columns.is_empty() && self.is_log() {
            self.inquiry.columns.extend(self.gist().map(|column| self.name(column)));
        }
        self.inquiry.is_distinct =
            is_distinct || lists_values && !names_rows && self.inquiry.order.columns.is_empty();
    }

    /// "Without the email column".
    fn read_dropped_columns(&mut self, tags: &[tags::Tag]) -> Option<()> {
        let denial = self.ends_before(
            tags.first()?.start,
            "without, except, excluding, but, minus, leave out, leaving out",
        )?;
        (self.mentions(COLUMN) && self.is_free(denial.start)).then(|| self.claim(denial))?;
        let dropped: Vec<usize> = tags.iter().map(|tag| self.settle(tag)).collect();
        let kept = (0..self.sample.heading.columns.len()).filter(|column| !dropped.contains(column));
        self.inquiry.columns = kept.map(|column| self.name(column)).collect();
        Some(())
    }

    /// "Which regions", "list the customers", but not "the region column".
    fn asks_for_values(&self, tag: &tags::Tag) -> bool {
        let is_asked = self
            .ends_before(
                tag.start,
                "which, what, what are, who are, list, list of, from which, kinds of, types of",
            )
            .is_some();
        is_asked && tag.columns().iter().all(|column| self.repeats(*column)) && !self.mentions(COLUMN)
    }

    /// "Which samples…" of a table with a row for each.
    fn names_the_rows(&self, tag: &tags::Tag) -> bool {
        let is_subject =
            self.ends_before(tag.start, "which, what, any").is_some() || self.is_the_files_noun(tag.end - 1);
        let is_narrowed = !self.inquiry.conditions.is_empty() || !self.inquiry.order.columns.is_empty();
        let is_name = |column: &usize| self.kind(*column) == Kind::Text && !self.repeats(*column);
        let is_bare = self.ends_before(tag.start, "just, only").is_none() && !self.mentions(COLUMN);
        is_subject && is_narrowed && is_bare && tag.columns().iter().all(is_name) && !self.is_log()
    }
}
