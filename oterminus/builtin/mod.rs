//! What a built-in command is written against. It is declared in `packs/` like any other, and our
//! own code carries it out: a question gives a `Flow`, and a change gives `Edits`.

mod call;
mod edits;
mod obstacle;
mod renames;
mod roles;
mod selection;
mod target;
mod trash;

pub use call::{Audience, Call, Flow};
pub use edits::{Edits, Finished};
pub use obstacle::Obstacle;
pub use roles::{Alteration, Builtin, Query};
pub use selection::{Exception, Scope, Selection, Tally};
pub use target::{Clash, Target, stem_and_ending};
pub use trash::Trash;

pub use crate::disk::Found;
