//! The words that no pass had a use for.

use super::reader::Reader;
use super::source::Origin;
use super::tags::Thing;
use super::vocabulary::*;
use crate::plan::english::scan::Doubt;
use crate::plan::english::slots::dates;
use crate::plan::english::words::Words;
use crate::rows::{Kind, Operator};

impl Reader<'_, '_> {
    /// Lets idle words pass, and marks every other as one that no plan may drop.
    pub fn read_leftovers(&mut self) {
        let sentence = self.sentence();
        if self.is_log() && self.inquiry != self.source.inquiry() {
            self.read_words_of_messages();
        }
        let is_after_a_value = |at: &usize| self.condition_words.iter().any(|words| words.end() == *at);
        let mut idle =
            self.scan.free().filter(|at| is_after_a_value(&at) && self.phrase(at, SORTS_OF_VALUE).is_some());
        for at in self.scan.free().iter() {
            let is_rows = self.tags.iter().any(|tag| tag.thing == Thing::Rows && tag.words().has(at));
            let is_weighty = self.tags.iter().any(|tag| tag.thing != Thing::Rows && tag.words().has(at));
            match self.phrase(at, IDLE).or_else(|| self.phrase(at, COLUMN)) {
                _ if is_rows => idle |= Words::one(at),
                Some(end) => idle |= Words::span(at..end),
                None if is_weighty || is_listed(NEVER_IDLE, sentence.lower(at)) => {}
                None if sentence.little.has(at) || self.is_linking(at) => idle |= Words::one(at),
                None => idle |= self.guessed_noun(at),
            }
        }
        self.scan.taken |= idle - sentence.fillers;
        self.scan.needed |= self.scan.free() - idle;
        self.ask_for_a_year();
    }

    /// A month is left over where the table has it in several years.
    fn ask_for_a_year(&mut self) {
        let (sentence, has_dates) = (self.sentence(), self.columns_of_kind(Kind::Time).next().is_some());
        let is_a_month = |at: &usize| {
            has_dates
                && self.is_open(*at)
                && sentence.comes_after(*at, "in|for|from|since")
                && dates::period(sentence, *at).is_some()
        };
        if let Some(at) = self.scan.needed.iter().find(is_a_month) {
            self.unable(format!("Which year's “{}”? Add the year.", sentence.tokens[at].text));
        }
    }

    pub fn explain_unknown_words(&mut self) {
        let sentence = self.sentence();
        let unknown = self
            .scan
            .needed
            .filter(|at| self.is_open(at) && !sentence.is(at, "changing|beyond|condition|or"));
        let is_named = matches!(self.source.origin, Origin::Named);
        if unknown.any() && is_named && !self.is_log() && !matches!(self.scan.doubt, Some(Doubt::Unable(_))) {
            let (words, headings) = (sentence.text(unknown), self.sample.heading.names());
            self.scan.doubt = Some(Doubt::Unable(format!(
                "“{words}” is no heading, and no value of the first rows. The headings are: {headings}."
            )));
        }
    }

    /// "Timeout errors" are the errors that say so.
    fn read_words_of_messages(&mut self) {
        let Some(column) = self.column_named("message") else { return };
        let (sentence, sample) = (self.sentence(), self.sample);
        for at in self
            .scan
            .free()
            .iter()
            .filter(|at| self.is_open(*at) && !self.is_linking(*at))
            .collect::<Vec<_>>()
        {
            let stem = sentence.lower(at).trim_end_matches('s');
            let is_written = |message: &String| {
                crate::rows::words(message).iter().any(|word| word.trim_end_matches('s') == stem)
            };
            if stem.len() > 2 && sample.values[column].iter().any(is_written) {
                self.add_comparison(Words::one(at), None, Operator::Contains, stem);
            }
        }
    }

    /// "How many trees are taller than 5", of a table that never says that its rows are trees.
    fn guessed_noun(&mut self, at: usize) -> Words {
        let sentence = self.sentence();
        let is_subject =
            self.ends_before(at, "how many, number of, which, what, the, all, count, list, show").is_some()
                || self.number(at.wrapping_sub(1)).is_some();
        let is_constrained = !self.inquiry.conditions.is_empty()
            || !self.inquiry.order.columns.is_empty()
            || !self.groupings().is_empty();
        let is_alone =
            !self.tags.iter().any(|tag| tag.thing == Thing::Rows && self.is_the_files_noun(tag.start))
                && !self.is_log();
        if !(is_subject && is_constrained && is_alone && !sentence.is_known(at) && sentence.is_plural(at))
            || self.resembles_a_value(at)
        {
            return Words::NONE;
        }
        self.scan.warnings.push(format!("“{}” was taken to mean the rows, all of them.", sentence.lower(at)));
        Words::one(at)
    }
}
