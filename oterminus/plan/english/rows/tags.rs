//! What the words of a request stand for in a table.

use crate::plan::english::sentence::Sentence;
use crate::plan::english::slots::amounts;
use crate::plan::english::words::Words;
use crate::rows::Operator;

/// A heading or a value is looked for in runs of up to so many words.
pub const LONGEST: usize = 6;

/// What some words stand for in the table.
#[derive(Clone, Debug, PartialEq)]
pub enum Thing {
    /// Any that fit equally well.
    Column(Vec<usize>),
    /// In each column that has it.
    Value(Vec<Value>),
    /// A noun for the rows themselves.
    Rows,
}

/// A cell's text that the request mentions, and how a row is compared with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    /// With none, it is text to look for in the whole row.
    pub column: Option<usize>,
    pub operator: Operator,
    pub text: String,
}

/// The words from `start` up to `end`, and what they name in the table.
#[derive(Clone, Debug)]
pub struct Tag {
    pub start: usize,
    pub end: usize,
    pub thing: Thing,
}

impl Tag {
    pub fn words(&self) -> Words {
        Words::span(self.start..self.end)
    }

    pub fn columns(&self) -> &[usize] {
        if let Thing::Column(columns) = &self.thing { columns } else { &[] }
    }

    /// Whether it is a value, or a column with a number soon after it.
    pub fn narrows(&self, sentence: &Sentence) -> bool {
        let has_number = (self.end..self.end + LONGEST).any(|at| amounts::number(sentence, at).is_some());
        matches!(self.thing, Thing::Value(_)) || !self.columns().is_empty() && has_number
    }
}
