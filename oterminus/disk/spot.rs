//! A resolved path that is cheap to keep a million of.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::state::State;

/// A name in a folder. Neighbours share the folder, and a moved file shares its name.
#[derive(Clone, Debug)]
pub struct Spot {
    folder: Arc<PathBuf>,
    name: Arc<OsStr>,
}

impl Spot {
    /// `path` is resolved. For many paths, `Folders` takes less memory.
    pub fn of(path: &Path) -> Self {
        Folders::default().spot(path)
    }

    pub fn new(folder: &Arc<PathBuf>, name: &OsStr) -> Self {
        Self { folder: Arc::clone(folder), name: name.into() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn name(&self) -> &OsStr {
        &self.name
    }

    pub fn path(&self) -> PathBuf {
        let mut path = PathBuf::with_capacity(self.folder.as_os_str().len() + 1 + self.name.len());
        path.push(&*self.folder);
        path.push(&*self.name);
        path
    }

    /// The same name in another folder.
    pub fn moved_to(&self, folder: &Arc<PathBuf>) -> Self {
        Self { folder: Arc::clone(folder), name: Arc::clone(&self.name) }
    }

    /// Another name in the same folder.
    pub fn renamed(&self, name: impl AsRef<OsStr>) -> Self {
        Self { folder: Arc::clone(&self.folder), name: name.as_ref().into() }
    }

    pub fn is_beside(&self, other: &Self) -> bool {
        // Bytes compare far faster than paths, and a resolved path has one spelling.
        Arc::ptr_eq(&self.folder, &other.folder) || self.folder.as_os_str() == other.folder.as_os_str()
    }
}

impl PartialEq for Spot {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.is_beside(other)
    }
}

impl Eq for Spot {}

impl Hash for Spot {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.folder.as_os_str(), &self.name).hash(state);
    }
}

/// Folder by folder, so that a folder's own entries come together and before those below it.
impl Ord for Spot {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.is_beside(other) { self.name.cmp(&other.name) } else { self.folder.cmp(&other.folder) }
    }
}

impl PartialOrd for Spot {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Makes spots that share their folders.
#[derive(Default)]
pub struct Folders(HashMap<OsString, Arc<PathBuf>>);

impl Folders {
    pub fn spot(&mut self, path: &Path) -> Spot {
        let folder = path.parent().unwrap_or(path).as_os_str();
        let folder = match self.0.get(folder) {
            Some(known) => Arc::clone(known),
            None => Arc::clone(self.0.entry(folder.into()).or_insert(Arc::new(folder.into()))),
        };
        Spot { folder, name: path.file_name().unwrap_or_default().into() }
    }
}

/// One entry as it was when it was chosen.
#[derive(Clone)]
pub struct Found {
    pub spot: Spot,
    pub state: State,
}
