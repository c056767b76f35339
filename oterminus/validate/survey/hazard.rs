//! Why a program is not let near a path.

/// What only a program's way of working makes unsafe.
#[derive(Debug, thiserror::Error)]
pub enum Hazard {
    #[error("{0}: its name does not end in .gz.")]
    NotGzip(String),
    #[error("{0} is not in the format that this program reads. `extract` goes by what it holds.")]
    OtherFormat(String),
    #[error("{0}: it is not a plain file. For a folder, make an archive.")]
    NotPlain(String),
    #[error("{0} would have gone already, with an earlier operand. Name it once.")]
    Gone(String),
    #[error("{0} is a link that leads nowhere, and nothing is copied through one.")]
    DeadLink(String),
    #[error("{0} is compressed already.")]
    Compressed(String),
    #[error("{0} has a second name or a set-ID or sticky bit, so the program would leave it alone.")]
    Spared(String),
    #[error("{0} is on another file system, so only a symbolic link can lead to it.")]
    FarLink(String),
    #[error("{0} is in the way. Move it first.")]
    InTheWay(String),
    #[error("A file would be written through {0}, a link that is copied too.")]
    CopiedLink(String),
    #[error("A member would be written through the link {0}. Extract into an empty folder.")]
    Link(String),
    #[error(
        "The name of the member {0} may change on the way, and so overwrite another file. \
         Extract into a folder that does not exist yet."
    )]
    Renamed(String),
}
