//! Git repositories: finding one, looking at it without running its code, and taking it back to an
//! earlier state. The commands that people type are in `packs/git/`.

mod config;
mod error;
mod files;
mod filters;
mod hardening;
mod outlook;
mod personal;
mod probe;
mod repository;
mod rollback;
mod snapshot;
mod status;

pub use error::GitError;
pub use files::{Touch, Touched, changes};
pub use filters::Filters;
pub use hardening::{CHANGING, READING, RELOCATING, variables};
pub use outlook::Outlook;
pub use personal::personal_files;
pub use probe::{Layout, Probe};
pub use repository::Repository;
pub use rollback::{Moved, Rollback};
pub use snapshot::{Head, Reference, Snapshot, Stash};
pub use status::{Delta, Difference, FileStatus};

pub const BRANCHES: &str = "refs/heads/";
pub const TAGS: &str = "refs/tags/";
pub const REMOTES: &str = "refs/remotes/";

/// The start of an object's id, as people read it.
pub fn short(id: &str) -> &str {
    id.get(..7).unwrap_or(id)
}
