//! The other hard links of the files that are changed in place, which change with them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntryExt, WalkDir};

use crate::disk::{Change, ChangeKind, Manner};
use crate::registry::Site;
use crate::text::count;

/// A file does not know its names. They are looked for among so many entries, in each of two folders.
const SEARCHED: usize = 50_000;
/// How many of one file's other names are spelled out.
const NAMED: usize = 4;

type Identity = (u64, u64);

/// A file with several names.
struct Family {
    /// Those that the preview shows.
    changed: Vec<PathBuf>,
    names: usize,
}

/// A sentence for each such file that has a name which the changes do not show.
pub fn warnings(changes: &[Change], site: &Site) -> Vec<String> {
    let mut families: HashMap<Identity, Family> = HashMap::new();
    for change in changes.iter().filter(|change| reaches_every_name(change)) {
        if let Some(before) = change.before.as_ref().filter(|before| before.other_names > 0) {
            let family = || Family { changed: Vec::new(), names: usize::from(before.other_names) + 1 };
            families.entry(before.identity).or_insert_with(family).changed.push(change.spot.path());
        }
    }
    families.retain(|_, family| family.changed.len() < family.names);
    let Some(first) = families.values().map(|family| &family.changed[0]).min() else { return Vec::new() };
    let mut found = find_names(&families, [first.parent().unwrap_or(first), &site.cwd], site);
    let sentence = |(identity, family): (&Identity, &Family)| {
        let others = found.remove(identity).unwrap_or_default();
        (family.changed[0].clone(), family.describe(others, site))
    };
    families.iter().map(sentence).collect::<BTreeMap<_, _>>().into_values().collect()
}

fn reaches_every_name(change: &Change) -> bool {
    match change.kind {
        ChangeKind::Overwrite => !matches!(change.manner, Manner::Displace | Manner::Exact),
        ChangeKind::Mode | ChangeKind::Owner => true,
        ChangeKind::Remove | ChangeKind::Move | ChangeKind::Create | ChangeKind::Touch => false,
    }
}

fn find_names(
    families: &HashMap<Identity, Family>,
    tops: [&Path; 2],
    site: &Site,
) -> HashMap<Identity, Vec<PathBuf>> {
    let inodes: HashSet<u64> = families.keys().map(|(_, inode)| *inode).collect();
    let walk = |top| WalkDir::new(top).same_file_system(true).into_iter().take(SEARCHED).flatten();
    let entries = tops.into_iter().flat_map(walk).take_while(|_| !site.watch.is_cancelled());
    let mut found: HashMap<Identity, Vec<PathBuf>> = HashMap::new();
    for entry in entries.filter(|entry| inodes.contains(&entry.ino())) {
        if let Ok(metadata) = entry.metadata() {
            found.entry((metadata.dev(), metadata.ino())).or_default().push(entry.into_path());
        }
    }
    found
}

impl Family {
    fn describe(&self, mut others: Vec<PathBuf>, site: &Site) -> String {
        let changed: HashSet<&PathBuf> = self.changed.iter().collect();
        others.retain(|path| !changed.contains(path));
        others.sort();
        others.dedup();
        let names: Vec<String> = others.iter().take(NAMED).map(|path| site.name(path)).collect();
        let rest = self.names.saturating_sub(self.changed.len() + names.len());
        let others = match (names.join(", "), rest) {
            (names, 0) => names,
            (names, rest) if names.is_empty() => format!("{} elsewhere", count(rest, "name")),
            (names, rest) => format!("{names} and {rest} more"),
        };
        format!("{} has other hard links, which change with it: {others}.", site.name(&self.changed[0]))
    }
}
