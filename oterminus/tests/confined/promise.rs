//! Holds a tree to the `effects` of the dry run that came before it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::tree::{Entry, Tree};

#[derive(Clone, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Effect {
    pub kind: String,
    pub path: PathBuf,
    from: Option<PathBuf>,
    files: usize,
    folders: usize,
}

const FOLDER: u32 = 0o040_000;

/// The trash is left out: the home's, and that of the volume at `far`.
fn is_judged(path: &Path, top: &Path) -> bool {
    path.strip_prefix(top).is_ok_and(|name| !name.to_string_lossy().starts_with("far/.Trash-"))
}

/// By whole paths, spelled as JSON has them.
fn spelled<'a>(tree: &'a Tree, top: &Path) -> BTreeMap<PathBuf, &'a Entry> {
    let whole = |name: &Path| top.join(&*name.to_string_lossy()).components().collect();
    let entries = tree.iter().map(|(name, entry)| (whole(name), entry));
    entries.filter(|(path, _): &(PathBuf, _)| is_judged(path, top)).collect()
}

/// The first way in which one step did more or less than it said.
pub fn breach(effects: &[Effect], top: &Path, before: &Tree, after: &Tree) -> Option<String> {
    let (before, after) = (spelled(before, top), spelled(after, top));
    let of = |kinds: &'static [&str]| effects.iter().filter(move |it| kinds.contains(&&*it.kind));
    let covers = |kinds, path: &Path| of(kinds).any(|it| path.starts_with(&it.path));
    let count = |kinds| of(kinds).map(|it| it.files + it.folders).sum::<usize>();

    let mut expected = before.clone();
    expected.retain(|path, _| !covers(&["remove"], path));
    if before.len() - expected.len() != count(&["remove"]) {
        return Some(format!("{} entries were to be removed", before.len() - expected.len()));
    }
    for (from, to) in effects.iter().filter_map(|it| Some((it.from.as_ref()?, &it.path))) {
        let moved: Vec<_> = expected.extract_if(.., |path, _| path.starts_with(from)).collect();
        let landed = moved.into_iter().map(|(path, it)| (to.join(path.strip_prefix(from).unwrap()), it));
        expected.extend(landed.filter(|(path, _)| is_judged(path, top)));
    }
    if let Some(lost) = expected.keys().find(|path| !after.contains_key(*path)) {
        return Some(format!("{lost:?} is not there"));
    }
    let new: Vec<_> = after.keys().filter(|path| !expected.contains_key(*path)).collect();
    if new.len() != count(&["create"]) || !new.iter().all(|path| covers(&["create"], path)) {
        return Some(format!("these are new: {new:?}"));
    }
    // A change to a file shows through each of its names.
    let may_differ =
        |kinds, old: &Entry| before.iter().any(|(path, twin)| twin.inode == old.inode && covers(kinds, path));
    expected.iter().find_map(|(path, old)| {
        let now = after[path];
        let is_kept = (now.contents == old.contents || may_differ(&["overwrite"], old))
            && (now.mode == old.mode || may_differ(&["overwrite", "mode"], old))
            && (now.modified == old.modified
                || old.mode & FOLDER != 0
                || may_differ(&["overwrite", "touch"], old));
        (!is_kept).then(|| format!("{path:?} was {old:?}, and is {now:?}"))
    })
}
