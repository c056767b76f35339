//! What a step will change.

use crate::builtin::{Obstacle, Trash};
use crate::disk::Change;

/// Worked out from a program's path types, or given by a built-in.
#[derive(Default)]
pub struct Effects {
    pub changes: Vec<Change>,
    /// A built-in's whole change in one line.
    pub headline: Option<String>,
    pub notes: Vec<String>,
    /// What the program will run into. A question goes on, and a change is refused.
    pub obstacles: Vec<Obstacle>,
    /// Each must be made ready before the changes are made.
    pub trashes: Vec<Trash>,
}

impl Effects {
    /// How much the undo journal would have to hold.
    pub fn bytes_to_keep(&self) -> u64 {
        let lost = self.changes.iter().filter(|change| change.loses());
        lost.filter_map(|change| change.before.as_ref())
            .map(|before| before.size)
            .fold(0, u64::saturating_add)
    }
}
