//! Conditions on a value: "from the north", "the status is void", "the name contains oak".

use super::conditions::COPULAS;
use super::reader::Reader;
use super::tags::{Tag, Thing, Value};
use super::vocabulary::*;
use crate::plan::english::words::Words;
use crate::rows::{Comparison, Condition, Kind, Operator};

impl Reader<'_, '_> {
    /// "The name contains Smith".
    pub fn text_test(&mut self, at: usize) -> Option<()> {
        let (next, operator) =
            TEXT_TESTS.iter().find_map(|(list, operator)| Some((self.phrase(at, list)?, *operator)))?;
        let tag = self.column_before(at);
        let next = self.skip(next, "the word, the text, the letter");
        let token = self.sentence().tokens.get(next).filter(|_| self.is_free(next))?;
        (tag.is_some()
            || operator == Operator::Contains
                && (token.quoted || self.phrase(at, "like, including, include").is_none()))
        .then_some(())?;
        let end = self.tag_at(next).map_or(next + 1, |tag| tag.end);
        let words = self.bridge(tag.as_ref().map_or(at, |tag| tag.start)..end);
        let column = tag.map(|tag| self.settle(&tag));
        self.add_comparison(words, column, operator, &self.text(next..end));
        Some(())
    }

    /// A value that the table has, with or without its column's name.
    pub fn known_value(&mut self, at: usize) -> Option<()> {
        let Tag { thing: Thing::Value(values), end, .. } = self.tag_at(at)? else { return None };
        let has_it =
            |tag: &Tag| values.iter().any(|value| value.column.is_some_and(|it| tag.columns().contains(&it)));
        let before = self.column_before(at).filter(|tag| self.ends_before(tag.start, GROUP).is_none());
        let is_stated = |tag: &Tag| {
            self.spelled(tag.end, "is, =, ==, equals").is_some()
                && self.ends_before(tag.start, "where, whose, and, with").is_some()
        };
        if before.as_ref().is_some_and(|tag| !has_it(tag) && is_stated(tag)) {
            return None;
        }
        // In "which customer is Acme" and "the north region", the column only says where the value is.
        let named = before.filter(has_it).or(self.column_at(end).filter(has_it));
        let fitting: Vec<&Value> = values
            .iter()
            .filter(|value| {
                named.as_ref().is_none_or(|tag| value.column.is_some_and(|it| tag.columns().contains(&it)))
            })
            .collect();
        let value = *fitting.first()?;
        self.ask_among(
            &format!("“{}”", self.text(at..end)),
            &fitting.iter().filter_map(|it| it.column).collect::<Vec<_>>(),
        );
        let mut words =
            named.map_or(Words::span(at..end), |tag| self.bridge(tag.start.min(at)..tag.end.max(end)));
        let mut operator = value.operator;
        if let Some(after) = self
            .phrase(words.end(), OR_MORE)
            .filter(|_| value.column.is_some_and(|it| self.kind(it) == Kind::Level))
        {
            (words, operator) = (words | Words::span(words.end()..after), Operator::AtLeast);
        }
        if value.operator != Operator::Is
            || !value
                .text
                .to_lowercase()
                .starts_with(&self.sentence().lower(at).chars().take(3).collect::<String>())
        {
            let meant = Condition(vec![Comparison {
                column: value.column.map(|it| self.name(it)),
                operator,
                value: value.text.clone(),
            }]);
            self.scan.warnings.push(format!(
                "“{}” was taken to mean `{}`.",
                self.text(at..end),
                crate::text::visible(&meant.to_string())
            ));
        }
        self.add_comparison(words, value.column, operator, &value.text);
        self.widen_to_queries(value);
        Some(())
    }

    /// The requests for `/search` are also those for `/search?q=oak`.
    fn widen_to_queries(&mut self, value: &Value) -> Option<()> {
        let start =
            Some(format!("{}?", value.text)).filter(|_| self.is_log() && value.text.starts_with('/'))?;
        self.sample.values[value.column?].iter().find(|path| path.starts_with(&start))?;
        let Condition(list) = self.inquiry.conditions.last_mut()?;
        let exact = list.first().filter(|it| it.operator == Operator::Is)?;
        list.push(Comparison { operator: Operator::Starts, value: start, column: exact.column.clone() });
        Some(())
    }

    /// A column and then a value that the sample need not have: "stock is 0", "the status is void".
    pub fn stated_value(&mut self, at: usize) -> Option<()> {
        let tag = self.column_at(at)?;
        let next = (tag.end..).find(|at| {
            !is_listed(COPULAS, self.sentence().lower(*at)) && self.sentence().lower(*at) != "!="
        })?;
        let is_joined =
            !self.sentence().tokens[at..next].iter().any(|token| token.pause) && self.is_free(next);
        let is_said = (tag.end..next)
            .any(|at| self.spelled(at, "is, =, ==, !=, equals, equal, named, called, as").is_some());
        let is_name = |at: usize| {
            self.sentence().tokens.get(at).is_some_and(|it| {
                it.quoted || it.text != it.lower || it.text.contains(|c: char| c.is_ascii_digit())
            })
        };
        let is_word = |at: usize| {
            self.is_open(at)
                && (is_said && !self.sentence().is_known(at) || is_name(at))
                && self.spelled(at, COMMONEST).is_none()
        };
        let (value, end) = match self.amount(next).filter(|_| is_joined) {
            Some(number) => number,
            None if is_joined
                && is_said
                && (self.spelled(next, "true, false, yes, no").is_some()
                    || self.tag_at(next).is_some_and(|it| matches!(it.thing, Thing::Value(_)))) =>
            {
                let end = self.tag_at(next).map_or(next + 1, |it| it.end);
                (self.text(next..end), end)
            }
            None if is_joined && is_word(next) => {
                let end = (next + 1..).find(|at| !is_word(*at) || self.sentence().tokens[at - 1].pause)?;
                (self.text(next..end), end)
            }
            // "5 stars"
            None => {
                let (number, _) = self
                    .number(at.checked_sub(1)?)
                    .filter(|_| tag.columns().iter().any(|it| self.kind(*it) == Kind::Number))?;
                let column = self.settle_among(&tag, |kind| kind == Kind::Number);
                self.add_comparison(Words::span(at - 1..tag.end), Some(column), Operator::Is, &number);
                return Some(());
            }
        };
        let operator = if self.text(tag.end..next).contains("!=") { Operator::IsNot } else { Operator::Is };
        let words = self.bridge(at..end);
        let column = self.settle(&tag);
        self.add_comparison(words, Some(column), operator, &value);
        Some(())
    }

    /// A text in quotes is looked for anywhere. A number may be a year, or go on a list: "3 or 4".
    pub fn bare_value(&mut self, at: usize) -> Option<()> {
        let token = &self.sentence().tokens[at];
        if token.quoted && self.tag_at(at).is_none() {
            self.add_comparison(Words::one(at), None, Operator::Contains, &token.text);
            return Some(());
        }
        let (number, end) = self.number(at)?;
        let previous =
            self.condition_words.iter().position(|it| it.end() + 1 == at && self.sentence().is(at - 1, "or"));
        let name = previous.and_then(|at| self.inquiry.conditions[at].0.first()?.column.clone());
        let listed = self.columns_of_kind(Kind::Number).find(|column| Some(self.name(*column)) == name);
        let column = listed.or(self.column_named("year").filter(|_| number.len() == 4))?;
        self.add_comparison(Words::span(at..end), Some(column), Operator::Is, &number);
        Some(())
    }
}
