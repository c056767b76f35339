//! The least that lets some changes be made.

use std::path::{Path, PathBuf};

use crate::disk::{Change, ChangeKind, Disk, Manner, Type};

/// What may be done inside the granted folders.
#[derive(Clone, Copy, Default)]
pub struct Rights {
    pub write: bool,
    pub make_files: bool,
    pub make_folders: bool,
    pub remove: bool,
}

/// What a run may do. The default lets it write nothing.
#[derive(Default)]
pub struct Grants {
    /// Landlock grants a folder with all below it, and cannot name an entry that is yet to exist.
    pub folders: Vec<PathBuf>,
    pub rights: Rights,
    /// Files that may be written in place.
    pub files: Vec<PathBuf>,
    /// Folders whose files may be given another name in a granted one.
    pub link_sources: Vec<PathBuf>,
    pub metadata: bool,
    pub network: bool,
    /// All that may be read, with what lies below it. `None` leaves reading free.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux enforces it"))]
    pub readable: Option<Vec<PathBuf>>,
}

impl Grants {
    pub fn new(changes: &[Change], disk: &Disk) -> Self {
        let mut grants = Self::default();
        let mut folders: Vec<&Path> = Vec::new();
        let mut trashes: Vec<&Path> = Vec::new();
        for change in changes {
            let rights = &mut grants.rights;
            match (change.kind, change.manner) {
                (ChangeKind::Mode | ChangeKind::Owner | ChangeKind::Touch, _) => continue,
                (ChangeKind::Overwrite, Manner::InPlace) => {
                    grants.files.push(change.spot.path());
                    continue;
                }
                (ChangeKind::Remove, _) => rights.remove = true,
                (ChangeKind::Move, manner) => {
                    (rights.remove, rights.make_files) = (true, true);
                    rights.make_folders |= change.is_folder();
                    if manner == Manner::Trash {
                        rights.write = true;
                        trashes.extend(change.spot.folder().parent().filter(|it| trashes.last() != Some(it)));
                    }
                }
                (ChangeKind::Create, _) if change.is_folder() => rights.make_folders = true,
                (ChangeKind::Overwrite, Manner::Displace)
                    if change.source.is_none() && change.recipe.is_none() => {}
                (ChangeKind::Create, Manner::Link) => rights.make_files = true,
                (ChangeKind::Create | ChangeKind::Overwrite, manner) => {
                    (rights.make_files, rights.write) = (true, true);
                    // Archivers write under a temporary name, and the applier takes back half a file.
                    rights.remove |= change.kind == ChangeKind::Overwrite || manner != Manner::Plain;
                    rights.make_folders |= change.entry == Type::Folder;
                }
            }
            for spot in change.spots() {
                // Most repeats are neighbours, and bytes compare far faster than paths.
                let is_known = |folder: &&Path| folder.as_os_str() == spot.folder().as_os_str();
                if !folders.iter().rev().take(2).any(is_known) {
                    folders.push(spot.folder());
                }
            }
        }
        folders.append(&mut trashes);
        folders.sort();
        // In this order a folder comes just before those below it, which its grant covers.
        let mut last: Option<&Path> = None;
        for folder in folders {
            if last.is_none_or(|last| !folder.starts_with(last)) && disk.is_folder(folder) {
                grants.folders.push(folder.into());
                last = Some(folder);
            }
        }
        grants
    }
}
