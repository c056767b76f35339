//! What a step will change.

use crate::builtin::{Obstacle, Trash};
use crate::disk::{Change, Disk, Manner, Spot, Type};

/// Worked out from a program's path types, or given by a built-in.
#[derive(Default)]
pub struct Effects {
    pub changes: Vec<Change>,
    /// A built-in's whole change in one line.
    pub headline: Option<String>,
    pub notes: Vec<String>,
    /// Sentences about what changes, and is not where the request seems to point.
    pub warnings: Vec<String>,
    /// What the program will run into. A question goes on, and a change is refused.
    pub obstacles: Vec<Obstacle>,
    /// Each must be made ready before the changes are made.
    pub trashes: Vec<Trash>,
}

impl Effects {
    /// Makes this the disk that the step leaves, with the record of each entry that it trashes.
    pub fn lay_over(&self, disk: &mut Disk) {
        disk.lay(&self.changes);
        for change in self.changes.iter().filter(|change| change.manner == Manner::Trash) {
            let record = Spot::of(&Trash::record_of(&change.spot.path()));
            disk.lay(&[Change::create(Manner::Exact, record, Type::File, 0)]);
        }
    }

    /// The headline, and then the notes.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        self.headline.iter().map(|headline| format!("{headline}.")).chain(self.notes.iter().cloned())
    }

    /// How much the undo journal would have to hold.
    pub fn bytes_to_keep(&self) -> u64 {
        let lost = self.changes.iter().filter(|change| change.loses());
        lost.filter_map(|change| change.before.as_ref())
            .map(|before| before.size)
            .fold(0, u64::saturating_add)
    }
}
