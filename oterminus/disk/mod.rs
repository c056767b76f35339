//! What is on the disk, what a plan will change there, and how the disk looks afterwards.

mod change;
mod copy;
mod gather;
mod layer;
mod path;
mod spot;
mod state;
mod toolbox;
mod view;
mod walk;

pub use change::{Change, ChangeKind, Content, Manner, Recipe, Revision};
pub use copy::copy_contents;
pub use gather::{Gathered, MAX_ENTRIES, TooMany, drain, gather};
pub use path::{descends, find_program, last_name, open_file, same_bytes};
pub use spot::{Folders, Found, Spot};
pub use state::{Bytes, Certainty, State, Type, default_mode};
pub use toolbox::Toolbox;
pub use view::Disk;
pub use walk::{Sighting, Visitor, for_each_of, on_every_core, walk};
