//! The entries that a run may change.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::files::at;
use crate::registry::Use;
use crate::validate::disk::{Bytes, State};
use crate::validate::{Change, Kind};

/// Where a path has several, the first one holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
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

#[derive(Serialize, Deserialize)]
pub struct Node {
    pub path: Bytes,
    pub role: Role,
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
    pub fn new(path: &Path, role: Role, before: Option<State>) -> Self {
        Self { path: Bytes(path.into()), role, before, to: None, number: 0 }
    }

    pub fn path(&self) -> &Path {
        &self.path.0
    }

    /// In this order a folder comes before what it holds.
    pub fn key(&self) -> &OsStr {
        self.path().as_os_str()
    }

    pub fn is_kept(&self) -> bool {
        self.role <= Role::Consume && self.before.as_ref().is_some_and(|before| !before.is_folder())
    }
}

/// One node for each path, in the order of their keys.
pub fn nodes(changes: &[Change]) -> io::Result<Vec<Node>> {
    let mut nodes = Vec::with_capacity(changes.len());
    let mut parents: HashSet<&OsStr> = HashSet::new();
    for change in changes {
        let before = change.before.clone();
        let role = match (change.kind, change.cause) {
            (Kind::Remove, Use::Compress | Use::Decompress) => Role::Consume,
            (Kind::Remove, _) | (Kind::Overwrite, Use::Move) => Role::Remove,
            (Kind::Overwrite, _) => Role::Overwrite,
            (Kind::Create | Kind::Move, _) => Role::Create,
            (Kind::Mode | Kind::Owner | Kind::Touch, _) => Role::Metadata,
        };
        if let Some(from) = &change.from {
            nodes.push(Node { to: Some(Bytes(change.path.clone())), ..Node::new(from, Role::Move, before) });
            nodes.push(Node::new(&change.path, role, State::of(&change.path).map_err(at(&change.path))?));
        } else {
            nodes.push(Node::new(&change.path, role, before));
        }
        parents.extend(change.paths().filter_map(Path::parent).map(Path::as_os_str));
    }
    for parent in parents.into_iter().map(Path::new) {
        nodes.push(Node::new(parent, Role::Parent, State::of(parent).map_err(at(parent))?));
    }
    nodes.sort_unstable_by(|one, other| (one.key(), one.role).cmp(&(other.key(), other.role)));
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
