//! Why a command cannot do what it was asked.

use std::error::Error;
use std::io;
use std::path::Path;

use crate::disk::TooMany;
use crate::site::Site;
use crate::text;

/// Each name in one is as `Site::name` shows it.
#[derive(Debug, thiserror::Error)]
pub enum Obstacle {
    #[error("{0} does not exist.")]
    Missing(String),
    #[error("{0} leads outside the allowed roots or to secrets, so it is not read. Leave it out.")]
    Closed(String),
    #[error("{0} is not a folder that exists.")]
    NoFolder(String),
    #[error("{0} is not a folder.")]
    NotAFolder(String),
    #[error("{0} is a folder.")]
    IsAFolder(String),
    #[error("{0} exists already.")]
    Exists(String),
    #[error("{0} is not empty.")]
    NotEmpty(String),
    #[error("{0} is a device or a pipe, not a file.")]
    Special(String),
    #[error("{0} would be moved or copied onto or into itself.")]
    IntoItself(String),
    #[error("More than one source would become {0}. Take them one at a time.")]
    SameTarget(String),
    #[error("{0} is both a source and a name to overwrite. Take the sources one at a time.")]
    SourceAndTarget(String),
    #[error("{0} is where a file system is mounted. Name what is inside it.")]
    MountPoint(String),
    #[error("{0}. Add `--if-taken skip`, `number` or `overwrite` to say what should happen.")]
    Taken(String),
    #[error("The name of {0} would be too long.")]
    LongName(String),
    #[error("{0} cannot be read.")]
    Unreadable(String),
    #[error("You may not write to {0}.")]
    ReadOnly(String),
    #[error("{0} belongs to another user.")]
    NotOurs(String),
    #[error(
        "An earlier step makes or alters {0}, and too little is known of it until then. Run that step first."
    )]
    Unforeseeable(String),
    /// With the selection's notes, which may say what it left out.
    #[error("No file matches, so there is nothing to change.{}", sentences(.0))]
    NoMatch(Vec<String>),
    #[error("Nothing would change.{}", sentences(.0))]
    NoChange(Vec<String>),
    #[error("This takes rows from a pipe. Start the line with `rows FILE |`.")]
    NoRows,
    #[error(transparent)]
    TooMany(#[from] TooMany),
    #[error("{name}: {}.", text::cause(.error))]
    Io { name: String, error: io::Error },
    /// An error of a pack's own.
    #[error(transparent)]
    Own(Box<dyn Error + Send + Sync>),
}

impl Obstacle {
    pub fn own(error: impl Error + Send + Sync + 'static) -> Self {
        Self::Own(Box::new(error))
    }

    /// For `map_err`: names the path in an error.
    pub fn at(path: &Path, site: &Site) -> impl Fn(io::Error) -> Self {
        move |error| Self::Io { name: site.name(path), error }
    }
}

/// For an answer that fails while it is written.
impl From<Obstacle> for io::Error {
    fn from(obstacle: Obstacle) -> Self {
        Self::other(obstacle)
    }
}

fn sentences(notes: &[String]) -> String {
    notes.iter().map(|note| format!(" {note}")).collect()
}
