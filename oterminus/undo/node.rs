//! The entries that a run may change.

use std::borrow::Borrow;
use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::files::at;
use crate::builtin::Trash;
use crate::disk::{self, Bytes, Change, ChangeKind, Manner, State};
use crate::watch;

/// What a run may do to a node. Where a path has several, the first one holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// It may be written in place, so a link to it would keep nothing.
    Overwrite,
    Remove,
    /// Removed by a program that refuses a file with a second link.
    Consume,
    Create,
    /// It is renamed, so nothing needs keeping.
    Move,
    Metadata,
    /// The folder that holds another node. Only its time changes.
    Parent,
}

/// One path, and what was there.
#[derive(Serialize, Deserialize)]
pub struct Node {
    pub path: Bytes,
    #[serde(rename = "role")]
    pub fate: Fate,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<State>,
    /// Where a move takes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<Bytes>,
    /// Its place in the stored list, which names its copy.
    #[serde(skip)]
    pub number: usize,
}

impl Node {
    pub fn new(path: &Path, fate: Fate, before: Option<State>) -> Self {
        Self { path: Bytes(path.into()), fate, before, to: None, number: 0 }
    }

    pub fn path(&self) -> &Path {
        &self.path.0
    }

    /// In this order a folder comes before what it holds.
    pub fn key(&self) -> &OsStr {
        self.path().as_os_str()
    }

    pub fn weight(&self) -> usize {
        watch::weight(self.before.as_ref().map_or(0, |before| before.size))
    }

    /// Whether something was there that the run may write to, remove or give new metadata.
    pub fn is_altered(&self) -> bool {
        self.before.is_some() && (self.fate <= Fate::Consume || self.fate == Fate::Metadata)
    }

    pub fn is_kept(&self) -> bool {
        self.fate <= Fate::Consume && self.before.as_ref().is_some_and(|before| !before.is_folder())
    }
}

/// One node for each path, in the order of their keys.
pub fn nodes(changes: impl Iterator<Item: Borrow<Change>>) -> io::Result<Vec<Node>> {
    let (mut nodes, mut unseen) = (Vec::new(), Vec::new());
    let mut parents: HashSet<OsString> = HashSet::new();
    let look = |path: &Path| State::of(path).map_err(at(path));
    for change in changes {
        let change = change.borrow();
        let (path, before) = (change.spot.path(), change.before.clone());
        let fate = match (change.kind, change.manner) {
            (ChangeKind::Remove, Manner::Roundabout) => Fate::Consume,
            (ChangeKind::Remove, _) | (ChangeKind::Overwrite, Manner::Displace) => Fate::Remove,
            (ChangeKind::Overwrite, _) => Fate::Overwrite,
            (ChangeKind::Create | ChangeKind::Move, _) => Fate::Create,
            (ChangeKind::Mode | ChangeKind::Owner | ChangeKind::Touch, _) => Fate::Metadata,
        };
        match change.from() {
            Some(from) => {
                let before = if change.is_folder() { look(&from.path())?.or(before) } else { before };
                nodes.push(Node {
                    to: Some(Bytes(path.as_path().into())),
                    ..Node::new(&from.path(), Fate::Move, before)
                });
                unseen.push(nodes.len());
                nodes.push(Node::new(&path, fate, None));
            }
            // An earlier part may have altered a folder, and something may have come in the way.
            None if before.is_none() || change.is_folder() => {
                unseen.push(nodes.len());
                nodes.push(Node::new(&path, fate, None));
            }
            None => nodes.push(Node::new(&path, fate, before)),
        }
        let record = (change.manner == Manner::Trash).then(|| Trash::record_of(&path));
        if let Some(record) = &record {
            nodes.push(Node::new(record, Fate::Create, look(record)?));
        }
        let folders =
            change.spots().map(|spot| spot.folder()).chain(record.as_deref().and_then(Path::parent));
        for folder in folders.map(Path::as_os_str) {
            if !parents.contains(folder) {
                parents.insert(folder.into());
            }
        }
    }
    for (at, state) in unseen.iter().zip(disk::for_each_of(&unseen, |at| look(nodes[*at].path()))?) {
        nodes[*at].before = state?;
    }
    for parent in parents.iter().map(Path::new) {
        nodes.push(Node::new(parent, Fate::Parent, look(parent)?));
    }
    nodes.sort_unstable_by(|one, other| (one.key(), one.fate).cmp(&(other.key(), other.fate)));
    nodes.dedup_by(|later, first| later.key() == first.key());
    nodes.iter_mut().enumerate().for_each(|(number, node)| node.number = number);
    Ok(nodes)
}

pub fn find(nodes: &[Node], path: &Path) -> Option<usize> {
    nodes.binary_search_by(|node| node.key().cmp(path.as_os_str())).ok()
}

/// The inode is left out, since an undo gives a file a new one and an earlier undo must follow.
pub fn same(one: Option<&State>, other: Option<&State>) -> bool {
    let facts = |it: &State| (it.kind, it.mode, it.owner, it.size, it.modified);
    one.map(|it| (facts(it), &it.target)) == other.map(|it| (facts(it), &it.target))
}
