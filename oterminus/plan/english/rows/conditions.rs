//! Which rows are meant. Each kind of condition has a pass, and here they are denied and joined.

use std::ops::Range;

use super::reader::Reader;
use super::tags::{Tag, Thing};
use super::vocabulary::*;
use crate::plan::english::scan::Doubt;
use crate::plan::english::words::Words;
use crate::rows::{Comparison, Condition, Grouping, Operator};

/// What may stand between a column and what is said of it.
pub const COPULAS: &str = "is, are, was, were, be, of, a, an, the, that, which, column, field, value, code, has, have, does, do, set, to, as, \
    =, ==, equals, equal, not, isnt, doesnt, named, called, at, being, still, level";
/// What may stand between a negation and what it denies.
const AFTER_NEGATION: &str = "the, a, an, in, from, at, on, of, for, to, by, be, been, yet, have, has, having, with, any, those, ones, \
    work, working, live, living, based, marked, as, get, return, equal, counting, including";

impl Reader<'_, '_> {
    pub fn read_conditions(&mut self) {
        let passes: [fn(&mut Self, usize) -> Option<()>; 7] = [
            Self::range,
            Self::comparison,
            Self::text_test,
            Self::state,
            Self::known_value,
            Self::stated_value,
            Self::bare_value,
        ];
        for pass in passes {
            for at in 0..self.sentence().len() {
                self.is_free(at).then(|| pass(self, at));
            }
        }
        self.join_alternatives();
        self.doubt_an_open_exception();
    }

    /// In "except paid orders from the north", the north may narrow the exception or the answer.
    fn doubt_an_open_exception(&mut self) {
        let sentence = self.sentence();
        let runs_on = |(pair, next): &(&[Words], &Condition)| {
            let between = Words::span(pair[0].end() - 1..pair[1].start().max(pair[0].end()));
            let is_parted =
                between.iter().any(|at| sentence.tokens[at].pause || sentence.is(at, "but|only|where"));
            let is_denied = pair[1].iter().any(|at| self.spelled(at, NEGATION).is_some())
                || next.0.iter().all(|it| it.operator == Operator::IsNot);
            pair[0].iter().any(|at| self.spelled(at, EXCEPTION).is_some()) && !is_parted && !is_denied
        };
        let mut neighbours = self.condition_words.windows(2).zip(self.inquiry.conditions.iter().skip(1));
        let Some(later) = neighbours.find(runs_on).map(|(pair, _)| pair[1]) else { return };
        let why = format!(
            "Is “{}” a part of what is left out? If not, say it before the exception.",
            sentence.text(later)
        );
        self.scan.doubt(Doubt::Guess(why));
    }

    pub fn add_comparison(&mut self, words: Words, column: Option<usize>, operator: Operator, value: &str) {
        let negation = self.negation(words);
        let operator = match (negation.any(), operator.negated()) {
            (false, _) => operator,
            (true, Some(negated)) => negated,
            (true, None) => return,
        };
        let comparison = Comparison { column: column.map(|it| self.name(it)), operator, value: value.into() };
        let condition = Condition(vec![comparison]);
        self.scan.claim(words | negation, &crate::text::visible(&condition.to_string()));
        self.inquiry.conditions.push(condition);
        self.condition_words.push(words | negation);
    }

    /// The words that deny these, from among them or just before.
    pub fn negation(&self, words: Words) -> Words {
        let gaps = Words::span(words.start()..words.end()) - words;
        let start = self.back_over(words.start(), AFTER_NEGATION);
        let denies = |at: usize| {
            self.phrase(at, NEGATION).filter(|end| gaps.has(at) || (start..=words.start()).contains(end))
        };
        self.scan.free().iter().find_map(|at| Some(Words::span(at..denies(at)?))).unwrap_or_default()
    }

    /// The column that is named just before this word.
    pub fn column_before(&self, at: usize) -> Option<Tag> {
        let is_joined =
            |end: &usize| !self.sentence().tokens[end.saturating_sub(1)..at].iter().any(|token| token.pause);
        (self.back_over(at, COPULAS)..=at).rev().filter(is_joined).find_map(|end| self.column_until(end))
    }

    /// The words between a column and its value, but for any that deny it.
    pub fn bridge(&self, words: Range<usize>) -> Words {
        Words::span(words).filter(|at| self.phrase(at, NEGATION).is_none())
    }

    /// A range that is denied is left unexplained.
    pub fn add_bounds(&mut self, column: usize, words: Words, low: &str, high: &str) -> Option<()> {
        (!self.negation(words).any()).then_some(())?;
        self.add_comparison(words, Some(column), Operator::AtLeast, low);
        self.add_comparison(words, Some(column), Operator::AtMost, high);
        Some(())
    }

    /// "North or west" is one condition, and so is "north and west", since no row is both.
    fn join_alternatives(&mut self) {
        let mut all: Vec<_> = std::mem::take(&mut self.condition_words)
            .into_iter()
            .zip(std::mem::take(&mut self.inquiry.conditions))
            .collect();
        all.sort_by_key(|(words, _)| words.start());
        let (mut joined, mut is_mixed) = (Vec::<(Words, Condition)>::new(), false);
        for (words, mut condition) in all {
            let Some(((earlier, Condition(list)), new)) = joined.last_mut().zip(condition.0.first_mut())
            else {
                joined.push((words, condition));
                continue;
            };
            let between = Words::span(earlier.end()..words.start().max(earlier.end()));
            let or = between.filter(|at| self.phrase(at, "or, nor").is_some());
            let is_next = (between - or - self.sentence().little)
                .filter(|at| self.tag_at(at).is_none_or(|it| it.thing != Thing::Rows))
                .count()
                == 0;
            let same = list.last().filter(|last| last.column == new.column).map(|last| last.operator);
            match (same, new.operator) {
                // "not north or west"
                (Some(Operator::IsNot), Operator::Is)
                    if is_next && !self.sentence().meaning("but").touches(between) =>
                {
                    new.operator = Operator::IsNot;
                    self.scan.taken |= or;
                    joined.push((words, condition));
                }
                (same, operator)
                    if or.any() && is_next || same == Some(Operator::Is) && operator == Operator::Is =>
                {
                    is_mixed |= same.is_none();
                    self.scan.taken |= or;
                    *earlier |= words;
                    // "Card vs cash" wants a figure for each.
                    let versus = between.filter(|at| self.phrase(at, "vs, versus").is_some());
                    if let Some(name) = new.column.clone().filter(|_| versus.any()) {
                        self.scan.taken |= versus;
                        self.add_grouping(Grouping::Column(name));
                    }
                    list.append(&mut condition.0);
                }
                _ => joined.push((words, condition)),
            }
        }
        if is_mixed && joined.len() > 1 {
            self.scan.ask("With both “and” and “or”, this can be read in two ways. Ask with the “or” first, then say “only the ones …”.");
        }
        self.take("either, both, neither");
        (self.condition_words, self.inquiry.conditions) = joined.into_iter().unzip();
    }
}
