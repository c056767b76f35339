//! A question about rows, not yet asked.

use super::error::Result;
use super::read::{Dialect, Extent, Input, Source};
use super::stage::{Shape, Stage, Table};

/// Some files, read end to end, and the stages that their rows go through.
#[derive(Clone)]
pub struct Rows {
    pub inputs: Vec<Input>,
    pub dialect: Dialect,
    pub stages: Vec<Stage>,
}

impl Rows {
    /// A stage that needs all the rows before it can give one has read them when this returns.
    pub(super) fn open(&self) -> Result<Table> {
        let source = Source::open(&self.inputs, &self.dialect, Extent::Whole)?;
        let table = Table {
            heading: source.heading.clone(),
            is_headed: source.is_headed,
            shape: Shape::Whole,
            format: source.format(),
            blank: source.blank(),
            stream: Box::new(source),
        };
        self.stages.iter().try_fold(table, |table, stage| stage.apply(table))
    }
}

impl Table {
    /// What should be said beside the answer, each thing once.
    pub(super) fn notes(&self) -> Vec<String> {
        let (mut notes, mut seen) = (Vec::new(), std::collections::HashSet::new());
        self.stream.notes(&mut notes);
        notes.retain(|note| seen.insert(note.clone()));
        notes
    }

    /// The index of the cell that holds a whole entry of a log, if that is what the rows are.
    pub(super) fn entries(&self) -> Option<usize> {
        self.heading.verbatim.filter(|_| self.format.is_log())
    }
}
