//! Where a path really leads, and what is there.

use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::registry::{Site, quote};

/// The kernel's own limit.
const MAX_LINKS: usize = 40;

/// An absolute path with every link and `..` resolved. What does not exist is kept as written.
pub fn resolve(path: &Path) -> PathBuf {
    let parts =
        |path: &Path| path.components().rev().map(|part| part.as_os_str().to_owned()).collect::<Vec<_>>();
    let mut pending = parts(path);
    let mut real = PathBuf::new();
    let mut links = 0;
    while let Some(part) = pending.pop() {
        if part == ".." {
            real.pop();
        } else if part != "." {
            real.push(part);
            if let Some(target) = fs::read_link(&real).ok().filter(|_| links < MAX_LINKS) {
                links += 1;
                real.pop();
                pending.extend(parts(&target));
            }
        }
    }
    real
}

/// Like `resolve`, but a link at the end is itself the thing named, unless a `/` follows it.
pub fn resolve_entry(path: &Path) -> PathBuf {
    match (path.parent(), last_name(path).filter(|_| !path.as_os_str().as_encoded_bytes().ends_with(b"/"))) {
        (Some(parent), Some(name)) => resolve(parent).join(name),
        _ => resolve(path),
    }
}

/// The last part as it was written, unless that is `.` or `..`.
pub fn last_name(path: &Path) -> Option<&std::ffi::OsStr> {
    let written =
        path.as_os_str().as_encoded_bytes().rsplit(|byte| *byte == b'/').find(|part| !part.is_empty())?;
    path.file_name().filter(|_| written != b".")
}

/// Each is looked up from the open folder, which is much quicker than by its whole path.
pub fn children(folder: &Path) -> io::Result<Vec<(PathBuf, State)>> {
    let child = |entry: io::Result<fs::DirEntry>| {
        let entry = entry?;
        let path = entry.path();
        State::new(&path, &entry.metadata()?).map(|state| (path, state))
    };
    folder.read_dir()?.map(child).collect()
}

pub fn has_other_names(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|it| !it.is_dir() && it.nlink() > 1)
}

/// Whether a relative path only goes down.
pub fn descends(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// The shortest way to show a resolved path to someone in `site`.
pub fn name(path: &Path, site: &Site) -> String {
    match (path.strip_prefix(&site.cwd), path.strip_prefix(&site.home)) {
        (Ok(rest), _) if rest.as_os_str().is_empty() => ".".into(),
        (Ok(rest), _) if site.cwd.parent().is_some() => quote(rest),
        (_, Ok(rest)) if !rest.as_os_str().is_empty() => format!("~/{}", quote(rest)),
        _ => quote(path),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    File,
    Folder,
    Link,
    Special,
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Bytes>,
}

impl State {
    /// `None` if nothing is there.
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
        let kind = match metadata.file_type() {
            kind if kind.is_file() => Type::File,
            kind if kind.is_dir() => Type::Folder,
            kind if kind.is_symlink() => Type::Link,
            _ => Type::Special,
        };
        Ok(Self {
            kind,
            mode: metadata.permissions().mode() & 0o7777,
            owner: (metadata.uid(), metadata.gid()),
            size: if kind == Type::File { metadata.len() } else { 0 },
            modified: (metadata.mtime(), metadata.mtime_nsec()),
            identity: (metadata.dev(), metadata.ino()),
            target: (kind == Type::Link).then(|| fs::read_link(path)).transpose()?.map(Bytes),
        })
    }

    pub fn is_folder(&self) -> bool {
        self.kind == Type::Folder
    }
}

/// A path in JSON: a string, or a list of bytes if it is not UTF-8.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Spelling", into = "Spelling")]
pub struct Bytes(pub PathBuf);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Spelling {
    Text(String),
    Raw(Vec<u8>),
}

impl From<Spelling> for Bytes {
    fn from(spelling: Spelling) -> Self {
        Self(match spelling {
            Spelling::Text(text) => text.into(),
            Spelling::Raw(bytes) => OsString::from_vec(bytes).into(),
        })
    }
}

impl From<Bytes> for Spelling {
    fn from(path: Bytes) -> Self {
        path.0.into_os_string().into_string().map_or_else(|raw| Self::Raw(raw.into_vec()), Self::Text)
    }
}

/// A relative entry in `PATH` would let the current folder supply the program, so it is skipped.
pub fn find_program(name: &std::ffi::OsStr) -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    let mut candidates =
        std::env::split_paths(&path).filter(|folder| folder.is_absolute()).map(|folder| folder.join(name));
    candidates
        .find(|file| file.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0))
}
