//! The undo journal. Before a run it notes each entry that will change and keeps what would be
//! lost; after the run it is sealed with what became of them. Undo compares that with the disk.

mod entry;
mod files;
mod format;
mod journal;
mod keep;
mod meter;
mod node;
mod restore;
mod reversal;
mod seal;
mod step;
mod store;

pub use entry::Entry;
pub use format::Header;
pub use journal::Journal;
pub use restore::{Restored, restore};
pub use reversal::Reversal;
pub use store::Store;
