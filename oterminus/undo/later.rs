//! What the later parts of a run did, so that an earlier part can be checked before they are undone.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::node::{Fate, Node, find};
use super::seal::{Observation, Seal};
use crate::disk::{Bytes, State};

enum Treatment {
    MovedTo(PathBuf),
    /// It was made, written or removed, and so was all below it.
    Replaced,
    /// It was given a mode, an owner or a time.
    Altered,
}

/// Parts are added from the last to the first.
#[derive(Default)]
pub struct Later {
    /// With each part's number, highest first.
    treatments: HashMap<OsString, Vec<(usize, Treatment)>>,
    /// Files that were altered, which their other names show too.
    inodes: HashSet<(u64, u64)>,
    parts: usize,
    /// A part is half undone, so nothing is known of where things are.
    is_in_flux: bool,
}

impl Later {
    pub fn is_empty(&self) -> bool {
        self.parts == 0
    }

    pub fn add(&mut self, number: usize, nodes: Vec<Node>, seal: &Seal, is_half_undone: bool) {
        (self.parts, self.is_in_flux) = (self.parts + 1, self.is_in_flux || is_half_undone);
        for node in nodes.into_iter().filter(|node| seal.touched(node)) {
            if matches!(node.fate, Fate::Metadata | Fate::Overwrite) {
                self.inodes.extend(node.before.as_ref().map(|before| before.identity));
            }
            let treatment = match (node.fate, node.to) {
                (Fate::Move, Some(to)) => Treatment::MovedTo(to.0.into()),
                (Fate::Metadata, _) => Treatment::Altered,
                _ => Treatment::Replaced,
            };
            let path = node.path.0.into_path_buf().into_os_string();
            self.treatments.entry(path).or_default().push((number, treatment));
        }
    }

    /// Where the entry that an earlier part left at `path` is now. `None` if a later part took it
    /// over, and then that part's own check answers for it.
    pub fn locate(&self, path: &Path) -> Option<PathBuf> {
        let (mut path, mut first) = (Some(path.to_owned()).filter(|_| !self.is_in_flux)?, 0);
        loop {
            let treatments = path.ancestors().flat_map(|above| {
                let own = self.treatments.get(above.as_os_str()).into_iter().flatten();
                own.map(move |(number, treatment)| (*number, above, treatment))
            });
            let bears = |(number, above, treatment): &(usize, &Path, &Treatment)| {
                *number >= first && (*above == path || !matches!(treatment, Treatment::Altered))
            };
            match treatments.filter(bears).min_by_key(|(number, ..)| *number) {
                None => return Some(path),
                Some((number, above, Treatment::MovedTo(to))) => {
                    (path, first) =
                        (to.join(path.strip_prefix(above).ok()?).components().collect(), number + 1);
                }
                Some(_) => return None,
            }
        }
    }

    /// What `seal::observe` will find once these parts are undone. What cannot be seen from here is
    /// taken to be as it was left, and is looked at when its turn comes.
    pub fn observe(&self, nodes: &[Node], seal: &Seal) -> Observation {
        let mut strangers = Vec::new();
        let landings = seal.landings(nodes);
        let mut look = |node: &Node| {
            let (real, after) = (self.locate(node.path())?, &seal.after[node.number]);
            let now = State::of(&real).ok()?;
            let is_made = node.before.is_none() && after.as_ref().is_some_and(State::is_folder);
            if is_made && node.fate != Fate::Parent && !landings.contains(node.key()) {
                for child in real.read_dir().into_iter().flatten().flatten() {
                    let path = node.path().join(child.file_name());
                    if find(nodes, &path).is_none() && self.locate(&path) == Some(child.path()) {
                        strangers.extend(
                            State::of(&child.path()).ok()?.map(|it| (Bytes(child.path().into()), it)),
                        );
                    }
                }
            }
            // A path below what was replaced by a link does not lead to the node.
            let is_plain =
                || real.parent().is_none_or(|folder| crate::disk::Disk::REAL.resolve(folder) == folder);
            let is_sure = now
                .as_ref()
                .is_none_or(|it| !self.inodes.contains(&it.identity) && (after.is_some() || is_plain()));
            is_sure.then_some(now)
        };
        let states =
            nodes.iter().map(|node| look(node).unwrap_or_else(|| seal.after[node.number].clone())).collect();
        Observation { states, strangers }
    }
}
