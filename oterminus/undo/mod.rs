//! The undo journal. Before a run it notes each entry that will change and keeps what would be
//! lost; after the run it is sealed with what became of them. Undo compares that with the disk.
//! A plan of several steps, or of very many edits, is one entry in several parts.

mod attributes;
mod claim;
mod entry;
mod files;
mod format;
mod journal;
mod keep;
mod kept;
mod later;
mod litter;
mod node;
mod part;
mod repair;
mod repository;
mod restore;
mod reversal;
mod rewind;
mod seal;
mod store;

pub use attributes::Attributes;
pub use claim::{Busy, Claim};
pub use entry::Entry;
pub use format::Header;
#[allow(unused_imports, reason = "the fuzz target reads a part by itself")]
pub use format::Stored;
pub use journal::{Ending, Journal};
pub use restore::{Restored, restore};
pub use reversal::{Irreparable, Reversal};
pub use store::Store;
