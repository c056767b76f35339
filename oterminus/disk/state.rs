//! What is known about one entry.

use std::ffi::OsString;
use std::fs::{self, FileType, Metadata};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize, Serializer};

/// The sort of an entry itself, not of what a link leads to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    File,
    Folder,
    Link,
    Special,
}

impl From<FileType> for Type {
    fn from(kind: FileType) -> Self {
        match kind {
            _ if kind.is_file() => Self::File,
            _ if kind.is_dir() => Self::Folder,
            _ if kind.is_symlink() => Self::Link,
            _ => Self::Special,
        }
    }
}

/// How far a state can be trusted, where earlier steps of a plan are yet to run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Certainty {
    /// It was read from the disk, though a step may move the entry or set its mode.
    #[default]
    Seen,
    /// A step will make it, with this mode, size and time.
    Foreseen,
    /// A step will make or alter it, and only its type is known.
    Guessed,
}

/// One entry's state. The undo journal stores these, so a field's name and meaning are fixed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub kind: Type,
    pub mode: u32,
    pub owner: (u32, u32),
    pub size: u64,
    /// Seconds and nanoseconds.
    pub modified: (i64, i64),
    /// The device and the inode.
    pub identity: (u64, u64),
    /// How many more hard links a file has.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub other_names: u16,
    /// A link's. It is boxed since few entries have one, and a plan may hold a million.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Box<Bytes>>,
    #[serde(skip)]
    pub certainty: Certainty,
}

impl State {
    /// What is really there, or `None` if nothing is.
    pub fn of(path: &Path) -> io::Result<Option<Self>> {
        match path.symlink_metadata() {
            Ok(metadata) => Self::new(path, &metadata).map(Some),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    pub fn new(path: &Path, metadata: &Metadata) -> io::Result<Self> {
        let kind = Type::from(metadata.file_type());
        let target = (kind == Type::Link).then(|| fs::read_link(path)).transpose()?;
        Ok(Self {
            kind,
            mode: metadata.permissions().mode() & 0o7777,
            owner: (metadata.uid(), metadata.gid()),
            size: if kind == Type::File { metadata.len() } else { 0 },
            modified: (metadata.mtime(), metadata.mtime_nsec()),
            identity: (metadata.dev(), metadata.ino()),
            other_names: if kind == Type::File { other_names(metadata) } else { 0 },
            target: target.map(|target| Box::new(Bytes(target.into()))),
            certainty: Certainty::Seen,
        })
    }

    /// An entry as we would make it now.
    pub fn fresh(kind: Type) -> Self {
        Self {
            kind,
            mode: default_mode(kind),
            owner: (rustix::process::geteuid().as_raw(), rustix::process::getegid().as_raw()),
            size: 0,
            modified: (jiff::Timestamp::now().as_second(), 0),
            identity: (0, 0),
            other_names: 0,
            target: None,
            certainty: if kind == Type::Folder { Certainty::Foreseen } else { Certainty::Guessed },
        }
    }

    pub fn is_folder(&self) -> bool {
        self.kind == Type::Folder
    }

    /// Whether it is ours, or we are root.
    pub fn is_ours(&self) -> bool {
        let user = rustix::process::geteuid();
        user.is_root() || self.owner.0 == user.as_raw()
    }
}

fn other_names(file: &Metadata) -> u16 {
    file.nlink().saturating_sub(1).try_into().unwrap_or(u16::MAX)
}

fn is_zero(count: &u16) -> bool {
    *count == 0
}

/// The mode that a new entry gets under our umask.
pub fn default_mode(kind: Type) -> u32 {
    // It can be read only by setting it. A file that is made just then comes out private.
    static UMASK: LazyLock<u32> = LazyLock::new(|| {
        let mask = rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o077));
        rustix::process::umask(mask);
        mask.bits() as _
    });
    (if kind == Type::Folder { 0o777 } else { 0o666 }) & !*UMASK
}

/// A path in JSON: a string, or a list of bytes if it is not UTF-8.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "Spelling")]
pub struct Bytes(pub Box<Path>);

#[derive(Deserialize)]
#[serde(untagged)]
enum Spelling {
    Text(String),
    Raw(Vec<u8>),
}

impl From<Spelling> for Bytes {
    fn from(spelling: Spelling) -> Self {
        let name = match spelling {
            Spelling::Text(text) => text.into(),
            Spelling::Raw(bytes) => OsString::from_vec(bytes),
        };
        Self(Path::new(&name).into())
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.to_str() {
            Some(text) => serializer.serialize_str(text),
            None => serializer.collect_seq(self.0.as_os_str().as_encoded_bytes()),
        }
    }
}
