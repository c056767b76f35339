//! The state of one attempt at a request: which words are accounted for, and by what.

use super::matcher::{Match, Scope};
use super::sentence::Sentence;
use super::words::Words;
use crate::registry::Pattern;

/// Why a reading that has a use for every word is still not the plan.
#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    /// It rests on a guess, so it is offered and not accepted.
    Guess(String),
    /// The words leave this open.
    Open(String),
    /// We do not do this.
    Unable(String),
}

/// A reading in the making. A clone can try something and be thrown away.
#[derive(Clone)]
pub struct Scan<'a> {
    pub sentence: &'a Sentence<'a>,
    /// Remarks that this attempt does not look at.
    pub aside: Words,
    /// Words that decided something, and words that merely fit.
    pub taken: Words,
    pub tolerated: Words,
    /// Words that it has no use for, and that would change its answer if they were understood.
    pub needed: Words,
    /// Words that it takes for text to look for, though they are not in quotes.
    pub assumed: Words,
    /// Words that a pack's cue took.
    pub cued: Words,
    /// What some words were taken to say, for `--explain`.
    pub notes: Vec<(Words, String)>,
    /// What was assumed, where the words allow more than one thing.
    pub warnings: Vec<String>,
    pub doubt: Option<Doubt>,
    /// It builds on the step or the request before.
    pub refers_back: bool,
}

impl<'a> Scan<'a> {
    pub fn new(sentence: &'a Sentence<'a>, aside: Words) -> Self {
        let (taken, tolerated, needed, assumed, cued, notes, warnings) = Default::default();
        Self {
            sentence,
            aside,
            taken,
            tolerated,
            needed,
            assumed,
            cued,
            notes,
            warnings,
            doubt: None,
            refers_back: false,
        }
    }

    pub fn scope(&self) -> Scope<'a> {
        Scope { sentence: self.sentence, fields: &[], taken: self.taken, aside: self.aside }
    }

    pub fn free(&self) -> Words {
        self.sentence.all() - self.taken - self.aside
    }

    /// The first of these patterns that fits the free words.
    pub fn peek(&self, patterns: &[Pattern]) -> Option<Match> {
        patterns.iter().find_map(|pattern| self.scope().first(pattern))
    }

    /// The first of them that starts at this word.
    pub fn at(&self, at: usize, patterns: &[Pattern]) -> Option<Match> {
        patterns.iter().find_map(|pattern| self.scope().starting_at(pattern, at))
    }

    /// Every way in which these fit the free words.
    pub fn all<'p>(&self, patterns: &'p [Pattern]) -> impl Iterator<Item = Match> + use<'a, 'p> {
        let scope = self.scope();
        patterns.iter().flat_map(move |pattern| scope.matches(pattern, scope.sentence.len()))
    }

    pub fn take(&mut self, patterns: &[Pattern]) -> Option<Match> {
        self.peek(patterns).inspect(|found| self.taken |= found.words)
    }

    /// Like `take`, for a pattern whose presence is all that matters.
    pub fn flag(&mut self, patterns: &[Pattern]) -> bool {
        self.take(patterns).is_some()
    }

    /// Whether any of these fits, on words that are taken or not.
    pub fn says(&self, patterns: &[Pattern]) -> bool {
        let scope = Scope { taken: Words::NONE, ..self.scope() };
        patterns.iter().any(|pattern| scope.first(pattern).is_some())
    }

    /// Lets these stand wherever they fit.
    pub fn tolerate(&mut self, patterns: &[Pattern]) {
        self.tolerated |= self.all(patterns).map(|found| found.words).collect();
    }

    /// Takes some words, and notes what they say.
    pub fn claim(&mut self, words: Words, says: &str) {
        self.taken |= words;
        self.notes.push((words, format!("says {says}")));
    }

    /// The first doubt stands, unless it was only about a guess.
    pub fn doubt(&mut self, doubt: Doubt) {
        if matches!(self.doubt, None | Some(Doubt::Guess(_))) {
            self.doubt = Some(doubt);
        }
    }

    pub fn ask(&mut self, question: impl Into<String>) {
        self.doubt(Doubt::Open(question.into()));
    }
}
