//! What became of the nodes.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::attributes::{AttributeTable, Attributes};
use super::files::{self, at};
use super::kept::is_copy;
use super::node::{Fate, Node, find, same};
use super::part::Part;
use crate::disk::{self, Bytes, State, Type};

/// A larger file is known by its size and time alone.
const MAX_SUMMED_BYTES: u64 = 64 << 20;

/// What is at each node now, and what else is inside the folders that the run made.
pub struct Observation {
    pub states: Vec<Option<State>>,
    pub strangers: Vec<(Bytes, State)>,
}

/// Folders whose modes were widened so that we could look inside. Dropping it narrows them again.
#[derive(Default)]
struct Opened(Vec<(PathBuf, u32)>);

impl Opened {
    fn look(&mut self, path: &Path, may_open: bool) -> io::Result<Option<State>> {
        let state = State::of(path).map_err(at(path))?;
        if let Some(shut) =
            state.as_ref().filter(|it| may_open && it.is_folder() && files::shuts_us_out(it, 0o500))
        {
            files::set_mode(path, shut.mode | 0o700).map_err(at(path))?;
            self.0.push((path.into(), shut.mode));
        }
        Ok(state)
    }
}

impl Drop for Opened {
    fn drop(&mut self) {
        for (path, mode) in self.0.iter().rev() {
            // We could set this mode a moment ago.
            let _ = files::set_mode(path, *mode);
        }
    }
}

/// Where the moves that were made have put their entries.
pub type Landings<'a> = HashSet<&'a OsStr>;

/// A program that cannot rename an entry copies it. While the source is there, the other is a mere copy.
fn landings(nodes: &[Node], has_left: impl Fn(&Node) -> bool) -> Landings<'_> {
    nodes.iter().filter_map(|node| Some(node.to.as_ref().filter(|_| has_left(node))?.0.as_os_str())).collect()
}

/// Where no folder comes, goes or is changed, the nodes can be looked at in any order.
fn observe_files(nodes: &[Node]) -> Option<Vec<Option<State>>> {
    let fits = |node: &Node, state: &Option<State>| {
        state.as_ref().is_some_and(State::is_folder) == (node.fate == Fate::Parent)
    };
    nodes.iter().all(|node| fits(node, &node.before)).then_some(())?;
    let states = disk::for_each_of(nodes, |node| State::of(node.path()).ok().filter(|now| fits(node, now)));
    states.ok()?.into_iter().collect()
}

/// The checksum of the file at each node's `path`, where it can be read.
fn sums(nodes: &[&Node], path: impl Fn(&Node) -> PathBuf + Sync) -> BTreeMap<usize, u32> {
    let sums = disk::for_each_of(nodes, |node| Some((node.number, files::checksum(&path(node)).ok()?)));
    sums.into_iter().flatten().flatten().collect()
}

pub fn observe(nodes: &[Node], moved: &Landings) -> io::Result<Observation> {
    if let Some(states) = observe_files(nodes) {
        return Ok(Observation { states, strangers: Vec::new() });
    }
    let mut opened = Opened::default();
    let (mut states, mut made) = (Vec::with_capacity(nodes.len()), Vec::new());
    // Nothing is below what is gone, and what is below a link is not the node.
    let mut dead_ends: HashSet<&Path> = HashSet::new();
    for node in nodes {
        if !dead_ends.is_empty() && node.path().ancestors().skip(1).any(|above| dead_ends.contains(above)) {
            states.push(None);
            continue;
        }
        let state = opened.look(node.path(), node.fate != Fate::Parent)?;
        match (
            node.before.as_ref().is_some_and(State::is_folder),
            state.as_ref().is_some_and(State::is_folder),
        ) {
            (true, false) => _ = dead_ends.insert(node.path()),
            (false, true) if node.fate != Fate::Parent && !moved.contains(node.key()) => {
                made.push(node.path().to_owned());
            }
            _ => {}
        }
        states.push(state);
    }
    let mut strangers = Vec::new();
    while let Some(folder) = made.pop() {
        for child in folder.read_dir().map_err(at(&folder))? {
            let path = child?.path();
            if find(nodes, &path).is_none()
                && let Some(state) = opened.look(&path, true)?
            {
                made.extend(state.is_folder().then(|| path.clone()));
                strangers.push((Bytes(path.into()), state));
            }
        }
    }
    Ok(Observation { states, strangers })
}

/// What a run left behind.
#[derive(Serialize, Deserialize)]
pub struct Seal {
    /// One for each node.
    pub after: Vec<Option<State>>,
    /// The numbers, in order, of the nodes that the run left as they were.
    pub untouched: Vec<usize>,
    /// What it made, beyond the preview, inside its new folders.
    pub adopted: Vec<(Bytes, State)>,
    /// The checksum of each node that it wrote, since an edit can keep a file's size and time.
    pub sums: BTreeMap<usize, u32>,
    /// The checksum of each copy in the journal.
    #[serde(default)]
    pub copy_sums: BTreeMap<usize, u32>,
    /// The extended attributes of each node, if the run left them other than they were.
    #[serde(default)]
    pub attributes: AttributeTable,
}

impl Seal {
    pub fn new(nodes: &[Node], old_attributes: &AttributeTable, part: &Part) -> io::Result<Self> {
        let is_folder_in_place = |node: &Node| {
            node.before.as_ref().is_some_and(State::is_folder) && node.path().symlink_metadata().is_ok()
        };
        let moved = landings(nodes, |node| !is_folder_in_place(node));
        let Observation { states: after, strangers: adopted } = observe(nodes, &moved)?;
        let altered_attributes = |node: &Node| {
            let old = old_attributes.get(&node.number).filter(|_| after[node.number].is_some())?;
            Some((node.number, Attributes::of(node.path()).filter(|now| now != old)?))
        };
        let attributes: AttributeTable = nodes.iter().filter_map(altered_attributes).collect();
        let identity = |state: &Option<State>| state.as_ref().map(|state| state.identity);
        let is_untouched = |node: &&Node| {
            let (before, now) = (&node.before, &after[node.number]);
            let kind = |state: &Option<State>| state.as_ref().map(|state| state.kind);
            match node.fate {
                Fate::Move => {
                    let landing = node.to.as_ref().and_then(|to| find(nodes, &to.0));
                    let arrived = |at: usize| {
                        after[at].is_some() && identity(&after[at]) != identity(&nodes[at].before)
                    };
                    now.is_some() || !landing.is_some_and(arrived)
                }
                Fate::Parent => true,
                Fate::Metadata if kind(before) != kind(now) => true,
                Fate::Create if before.is_some() => true,
                _ if !same(before.as_ref(), now.as_ref()) || identity(before) != identity(now) => false,
                _ if attributes.contains_key(&node.number) => false,
                // A copy that keeps times can change a file and nothing about it, and a file that
                // replaces another can be given its inode. Only a link to the old one rules that out.
                _ if has_copy(node, part) => {
                    files::same_contents(node.path(), &part.kept(node.number)).unwrap_or(false)
                }
                _ => true,
            }
        };
        let untouched = nodes.iter().filter(is_untouched).map(|node| node.number).collect();
        let (sums, copy_sums) = Default::default();
        let mut seal = Self { after, untouched, adopted, sums, copy_sums, attributes };
        let is_written = |node: &&Node| {
            seal.after[node.number].as_ref().is_some_and(is_summed)
                && node.fate != Fate::Metadata
                && seal.touched(node)
                && !moved.contains(node.key())
        };
        seal.sums = self::sums(&Vec::from_iter(nodes.iter().filter(is_written)), |node| node.path().into());
        Ok(seal)
    }

    /// Notes what the copies hold, so that damage to one shows.
    pub fn sum_copies(&mut self, nodes: &[Node], part: &Part) {
        let is_needed = |node: &&Node| {
            node.before.as_ref().is_some_and(is_summed) && self.touched(node) && has_copy(node, part)
        };
        self.copy_sums = sums(&Vec::from_iter(nodes.iter().filter(is_needed)), |node| part.kept(node.number));
    }

    pub fn landings<'a>(&self, nodes: &'a [Node]) -> Landings<'a> {
        landings(nodes, |node| self.touched(node))
    }

    /// Whether the node's contents, now at `path`, are other than the run left them, as far as is known.
    pub fn was_rewritten(&self, node: &Node, path: &Path) -> bool {
        let sum = self.sums.get(&node.number);
        sum.is_some_and(|sum| files::checksum(path).is_ok_and(|now| now != *sum))
    }

    pub fn touched(&self, node: &Node) -> bool {
        self.untouched.binary_search(&node.number).is_err()
    }
}

fn is_summed(state: &State) -> bool {
    state.kind == Type::File && (1..=MAX_SUMMED_BYTES).contains(&state.size)
}

/// Whether a file is kept otherwise than by a link to it. One whose copy has gone counts too.
fn has_copy(node: &Node, part: &Part) -> bool {
    let before = node.before.as_ref().filter(|before| node.is_kept() && before.kind == Type::File);
    before.is_some_and(|before| is_copy(&part.kept(node.number), before).unwrap_or(true))
}
