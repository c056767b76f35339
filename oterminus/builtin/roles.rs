//! The two things that a built-in can be.

use super::call::{Call, Flow};
use super::edits::Edits;
use super::obstacle::Obstacle;
use super::selection::Selection;

/// A built-in that gives files or text.
#[diagnostic::on_unimplemented(
    message = "`{Self}` gives files or text, but does not say how",
    note = "implement `Query` for it"
)]
pub trait Query: Sync {
    fn answer(&self, input: Flow, call: &mut Call) -> Result<Flow, Obstacle>;
}

/// A built-in that changes files. It writes nothing itself, and where there is a sandbox it cannot.
#[diagnostic::on_unimplemented(
    message = "`{Self}` gives edits, but does not say which",
    note = "implement `Alteration` for it"
)]
pub trait Alteration: Sync {
    /// `files` came through the pipe, or were named in its `ChosenPath` field.
    fn edits(&self, files: Selection, edits: &mut Edits) -> Result<(), Obstacle>;
}

/// A command as the one or the other.
#[derive(Clone, Copy)]
pub enum Builtin<'a> {
    Query(&'a dyn Query),
    Alteration(&'a dyn Alteration),
}

impl Builtin<'_> {
    /// Passes each question's answer to the next, and gives the last.
    pub fn answer_all(stages: &[Self], call: &mut Call) -> Result<Flow, Obstacle> {
        stages.iter().try_fold(Flow::Nothing, |flow, stage| match stage {
            Self::Query(query) => query.answer(flow, call),
            Self::Alteration(_) => Ok(flow),
        })
    }
}
