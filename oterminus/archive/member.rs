//! One member of an archive, whatever the format, and why an archive is not extracted.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::disk::Type;
use crate::text::{quote, size};

pub const MAX_MEMBERS: usize = 200_000;
/// Longer than any name that a file system takes.
pub const MAX_NAME_BYTES: u64 = 8 << 10;
/// A deep name implies each folder above it, so a few bytes of archive can stand for megabytes.
pub const MAX_ALL_NAMES_BYTES: u64 = 32 << 20;

/// Who will write the members. A program reads some archives otherwise than we do.
#[derive(Clone, Copy, PartialEq)]
pub enum Extractor {
    Ours,
    Program,
}

/// What extracting a member would make.
#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    File,
    Folder,
    Link(PathBuf),
    /// Another name for an earlier member.
    HardLink(PathBuf),
    Special,
}

/// An entry as its archive describes it, in the same terms for every format.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: PathBuf,
    pub body: Body,
    /// As the archive states it. In an `Index`, as it was counted.
    pub bytes: u64,
    /// It never has a set-ID or sticky bit.
    pub mode: Option<u32>,
    /// In seconds since 1970.
    pub modified: Option<i64>,
    /// The start of its name, up to a part that a program may spell otherwise.
    pub in_doubt: Option<PathBuf>,
}

/// Is given each member in turn, with its bytes.
pub type Visit<'a> = &'a mut dyn FnMut(Member, &mut dyn Read) -> io::Result<()>;

impl Member {
    pub fn new(name: PathBuf, body: Body, mode: Option<u32>) -> Self {
        Self { name, body, bytes: 0, mode: mode.map(|mode| mode & 0o777), modified: None, in_doubt: None }
    }

    pub fn kind(&self) -> Type {
        match self.body {
            Body::File | Body::HardLink(_) => Type::File,
            Body::Folder => Type::Folder,
            Body::Link(_) => Type::Link,
            Body::Special => Type::Special,
        }
    }

    /// The mode that it gets: its own, under the umask unless we are root, as `tar` has it.
    pub fn mode_here(&self) -> Option<u32> {
        let is_root = rustix::process::geteuid().is_root();
        self.mode.map(|mode| if is_root { mode } else { mode & crate::disk::default_mode(Type::Folder) })
    }
}

/// Each completes "ARCHIVE: …".
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("it is no tar, zip or 7z archive")]
    NoArchive,
    #[error("it is in the {0} format, which OTerminus does not read")]
    Foreign(&'static str),
    #[error("it is encrypted, and OTerminus takes no password")]
    Encrypted,
    #[error("it is damaged or cut short ({0})")]
    Damaged(String),
    #[error("it unpacks to more than the {} that is free there", size(*.0))]
    NoRoom(u64),
    #[error("it has more than {MAX_MEMBERS} members, so it is not extracted")]
    TooMany,
    #[error("a member's name is longer than {}, so it is not extracted", size(MAX_NAME_BYTES))]
    LongName,
    #[error("its names add up to more than {}, so it is not extracted", size(MAX_ALL_NAMES_BYTES))]
    LongNames,
    #[error("its member {} {}, so it is not extracted. Listing it is safe", quote(.0), .1)]
    Unsafe(PathBuf, Hazard),
}

/// Why a member is unsafe to extract. Each message follows the member's name.
#[derive(Debug, thiserror::Error)]
pub enum Hazard {
    #[error("would land outside the destination")]
    Outside,
    #[error("is a link to {}, outside the destination", quote(.0))]
    LinkOutside(PathBuf),
    #[error("is a hard link to something else than a file in it")]
    StrayHardLink,
    #[error("would be written through a link, or over another member")]
    Overlaps,
    #[error("is a device or a pipe")]
    Special,
    #[error("renames the others")]
    RenamesOthers,
    #[error("is malformed")]
    Malformed,
    #[error("is a link with a name that `unzip` may change")]
    LinkInDoubt,
    #[error("is stored sparse in a way that only `tar -x` reads")]
    Sparse,
}

impl Hazard {
    pub fn of(self, name: &Path) -> io::Error {
        Fault::Unsafe(name.into(), self).into()
    }
}

impl From<Fault> for io::Error {
    fn from(fault: Fault) -> Self {
        Self::other(fault)
    }
}
