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

impl Effects {
    /// What destroys comes first.
    pub fn summary(&self) -> Vec<Effect<'_>> {
        let mut summary: Vec<Effect> = Vec::new();
        for change in self.changes.iter().filter(|change| !change.implied) {
            let lost = change.before.as_ref().filter(|_| change.kind == Kind::Overwrite);
            let (files, folders) = (usize::from(!change.is_folder), usize::from(change.is_folder));
            let bytes = lost.map_or(change.bytes, |before| before.size);
            match summary.last_mut() {
                Some(top)
                    if top.kind == change.kind && top.from.is_none() && change.path.starts_with(top.path) =>
                {
                    (top.files, top.folders, top.bytes) =
                        (top.files + files, top.folders + folders, top.bytes + bytes);
                }
                _ => summary.push(Effect {
                    kind: change.kind,
                    path: &change.path,
                    from: change.from.as_deref(),
                    files,
                    folders,
                    bytes,
                }),
            }
        }
        summary.sort_by_key(|effect| effect.kind);
        summary
    }
}
