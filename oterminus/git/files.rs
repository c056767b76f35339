//! The working files that git may write, as the changes that the undo journal keeps copies for.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::status::{Delta, Difference};
use crate::disk::{Change, ChangeKind, Folders, Manner, State, Type};
use crate::text::quote;

/// What git does to a path.
#[derive(Clone, Copy, PartialEq)]
pub enum Touch {
    Write,
    Remove,
    /// It may write it or remove it, but most likely leaves it as it is.
    Perhaps,
    /// It makes a folder, or removes one if that is empty.
    Folder,
}

/// A path, relative to the top.
pub struct Touched(pub PathBuf, pub Touch);

impl From<&Difference> for Touched {
    fn from(file: &Difference) -> Self {
        let touch = match file.delta {
            _ if file.is_submodule => Touch::Folder,
            Delta::Deleted => Touch::Remove,
            Delta::New | Delta::Modified => Touch::Write,
        };
        Self(file.path.clone(), touch)
    }
}

/// With the folders that git makes for them, or removes after them. The first word on a path holds.
pub fn changes(top: &Path, touched: impl IntoIterator<Item = Touched>) -> io::Result<Vec<Change>> {
    let mut all = BTreeMap::new();
    for Touched(path, touch) in touched {
        all.entry(top.join(path).components().collect::<PathBuf>()).or_insert(touch);
    }
    let mut implied = Vec::new();
    for (path, touch) in &all {
        for folder in path.ancestors().skip(1).take_while(|folder| *folder != top) {
            if folder.is_symlink() {
                let link = quote(folder.strip_prefix(top).unwrap_or(folder));
                return Err(io::Error::other(format!("the link {link} is where git would put a folder")));
            }
            implied.push((folder.to_owned(), Touch::Folder));
        }
        // A file takes the place of a folder with all that is in it, even what git ignores.
        if *touch == Touch::Write && path.symlink_metadata().is_ok_and(|it| it.is_dir()) {
            for entry in WalkDir::new(path).min_depth(1) {
                implied.push((entry?.into_path(), Touch::Remove));
            }
        }
    }
    for (path, touch) in implied {
        all.entry(path).or_insert(touch);
    }
    let (mut folders, mut changes) = (Folders::default(), Vec::new());
    for (path, touch) in all {
        let spot = folders.spot(&path);
        let now = State::of(&path)?;
        // An earlier step may bring back what is gone already.
        let touch = if touch == Touch::Remove && now.is_none() { Touch::Perhaps } else { touch };
        let change = match (now, touch) {
            (None, Touch::Folder) => Change::create(Manner::Plain, spot, Type::Folder, 0),
            (None, _) => Change::create(Manner::Plain, spot, Type::File, 0),
            // It is kept by a copy, as a second link would make git take the file for changed.
            (Some(now), Touch::Remove) => Change::to(ChangeKind::Remove, Manner::Roundabout, spot, now),
            (Some(now), _) => Change::to(ChangeKind::Overwrite, Manner::Plain, spot, now),
        };
        changes.push(if matches!(touch, Touch::Write | Touch::Remove) { change } else { change.implied() });
    }
    Ok(changes)
}
