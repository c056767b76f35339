//! Changes, folded into the few lines that a person reads.

use std::path::Path;

use super::{Effects, Kind};

/// A change to one path, with all of the same kind below it.
pub struct Effect<'a> {
    pub kind: Kind,
    pub path: &'a Path,
    pub from: Option<&'a Path>,
    pub files: usize,
    pub folders: usize,
    /// What is lost if this removes or overwrites, and else what is written.
    pub bytes: u64,
}

impl<'a> Effect<'a> {
    pub fn new(kind: Kind, path: &'a Path, is_folder: bool, bytes: u64) -> Self {
        Self {
            kind,
            path,
            from: None,
            files: usize::from(!is_folder),
            folders: usize::from(is_folder),
            bytes,
        }
    }

    /// Each folder takes in what follows it and lies below it. What destroys comes first.
    pub fn fold(effects: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut folded: Vec<Self> = Vec::new();
        for effect in effects {
            match folded.last_mut() {
                Some(top)
                    if top.kind == effect.kind && top.from.is_none() && effect.path.starts_with(top.path) =>
                {
                    top.files += effect.files;
                    top.folders += effect.folders;
                    top.bytes = top.bytes.saturating_add(effect.bytes);
                }
                _ => folded.push(effect),
            }
        }
        folded.sort_by_key(|effect| effect.kind);
        folded
    }
}

impl Effects {
    pub fn summary(&self) -> Vec<Effect<'_>> {
        Effect::fold(self.changes.iter().filter(|change| !change.implied).map(|change| {
            let lost = change.before.as_ref().filter(|_| change.kind == Kind::Overwrite);
            let bytes = lost.map_or(change.bytes, |before| before.size);
            Effect {
                from: change.from.as_deref(),
                ..Effect::new(change.kind, &change.path, change.is_folder, bytes)
            }
        }))
    }
}
