//! The repairs that take the disk back to how it was before one part ran, or what is in their way.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::attributes::AttributeTable;
use super::files;
use super::format::{Header, Stored};
use super::kept::Kept;
use super::later::Later;
use super::litter::find_litter;
use super::node::{self, Fate, Node, same};
use super::part::Part;
use super::repair::Repair;
use super::seal::{self, Seal};
use crate::disk::{ChangeKind, Disk, State, Type};

/// How an entry is no longer as the run left it.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Problem {
    #[error("is new")]
    New,
    #[error("has changed")]
    Changed,
    #[error("has gone")]
    Gone,
    #[error("has come to lie behind a link")]
    BehindLink,
    #[error("has become read-only")]
    ReadOnly,
    #[error("has lost its copy in the journal")]
    CopyLost,
    #[error("has a damaged copy in the journal")]
    CopyDamaged,
    #[error("is part of a folder that was only half moved")]
    Stranded,
}

impl Problem {
    /// Whether a person could put the entry back as the run left it.
    pub fn can_be_mended(self) -> bool {
        !matches!(self, Self::CopyLost | Self::CopyDamaged | Self::Stranded)
    }
}

struct Conflict<'a>(&'a Path, Problem);

/// What decides how wary the undo of a part is.
#[derive(Clone, Copy)]
pub struct Circumstances {
    /// An undo of this very part was cut off.
    pub is_resumed: bool,
    pub is_newest: bool,
    pub last_alive: SystemTime,
}

/// A part as it is stored, with a seal even if it was killed.
pub struct Loaded {
    pub header: Header,
    pub nodes: Vec<Node>,
    attributes: AttributeTable,
    pub seal: Seal,
    /// The run was killed, so what it did is judged from what is there now.
    pub was_killed: bool,
}

impl Loaded {
    pub fn read(part: &Part, last_alive: SystemTime) -> io::Result<Self> {
        let Stored { header, mut nodes, attributes, seal } = Stored::read(part)?;
        let was_killed = seal.is_none();
        let mut seal = seal.map_or_else(|| Seal::new(&nodes, &attributes, part), Ok)?;
        if was_killed {
            seal.adopted.extend(find_litter(&header.temporaries, &nodes, part.started()?..=last_alive)?);
        }
        for (path, state) in std::mem::take(&mut seal.adopted) {
            nodes.push(Node { number: seal.after.len(), ..Node::new(&path.0, Fate::Create, None) });
            seal.after.push(Some(state));
        }
        nodes.sort_by(|one, other| one.key().cmp(other.key()));
        Ok(Self { header, nodes, attributes, seal, was_killed })
    }

    /// The repairs in order, as they will be once the `later` parts are undone.
    pub fn repairs(
        &self,
        part: &Part,
        later: &Later,
        Circumstances { is_resumed, is_newest, last_alive }: Circumstances,
    ) -> io::Result<Result<Vec<Repair>, (PathBuf, Problem)>> {
        let Self { nodes, attributes, seal, was_killed, .. } = self;
        let now = match later.is_empty() {
            true => seal::observe(nodes, &seal.landings(nodes))?,
            false => later.observe(nodes, seal),
        };
        if let Some((path, _)) = now.strangers.first() {
            return Ok(Err((path.0.to_path_buf(), Problem::New)));
        }
        let (repairs, landings, doomed, was_killed) =
            (Vec::new(), HashSet::new(), HashSet::new(), *was_killed);
        let mut rewinder = Rewinder {
            part,
            attributes,
            seal,
            later,
            was_killed,
            is_resumed,
            is_newest,
            last_alive,
            repairs,
            landings,
            doomed,
        };
        if let Err(Conflict(path, problem)) = rewinder.plan(nodes, &now.states) {
            return Ok(Err((later.locate(path).unwrap_or(path.into()), problem)));
        }
        let mut repairs = rewinder.repairs;
        repairs.sort_by_key(Repair::phase);
        let phases = repairs.chunk_by_mut(|one, other| one.phase() == other.phase());
        phases.filter(|phase| phase[0].goes_upwards()).for_each(<[Repair]>::reverse);
        Ok(Ok(repairs))
    }
}

/// Whether an entry is the one that the run left, once it is repaired.
#[derive(Clone, Copy)]
enum Stay {
    InPlace,
    Remade,
}

struct Rewinder<'a> {
    part: &'a Part,
    attributes: &'a AttributeTable,
    seal: &'a Seal,
    later: &'a Later,
    was_killed: bool,
    is_resumed: bool,
    is_newest: bool,
    last_alive: SystemTime,
    repairs: Vec<Repair>,
    /// Paths that a move back will leave empty, and folders that will be deleted.
    landings: HashSet<&'a OsStr>,
    doomed: HashSet<&'a Path>,
}

impl<'a> Rewinder<'a> {
    fn plan(&mut self, nodes: &'a [Node], states: &[Option<State>]) -> Result<(), Conflict<'a>> {
        for (node, now) in nodes.iter().zip(states) {
            let Some(at) = node.to.as_ref().and_then(|to| node::find(nodes, &to.0)) else { continue };
            match self.seal.touched(node) {
                true => self.move_back(node, now.as_ref(), &nodes[at], states[at].as_ref())?,
                false if self.seal.touched(&nodes[at]) => check_source_is_whole(node, &nodes[at..])?,
                false => {}
            }
        }
        for (node, now) in nodes.iter().zip(states) {
            let is_landing = self.landings.contains(node.key());
            let after = self.seal.after[node.number].as_ref().filter(|_| !is_landing);
            let now = now.as_ref().filter(|_| !is_landing);
            let stays_a_folder =
                [node.before.as_ref(), after].iter().all(|it| it.is_some_and(State::is_folder));
            match (&node.before, after) {
                (Some(before), Some(after)) if stays_a_folder => self.folder(node, before, after, now)?,
                _ if !self.seal.touched(node) => {
                    if now.is_some() && node.path().parent().is_some_and(|it| self.doomed.contains(it)) {
                        return Err(Conflict(node.path(), Problem::New));
                    }
                }
                _ if node.fate == Fate::Move => {}
                _ => self.entry(node, after, now)?,
            }
        }
        Ok(())
    }

    fn move_back(
        &mut self,
        source: &'a Node,
        at_source: Option<&State>,
        landing: &'a Node,
        at_landing: Option<&State>,
    ) -> Result<(), Conflict<'a>> {
        let after = self.seal.after[landing.number].as_ref();
        // What has changed inside a folder goes back with it.
        let agree = |one: Option<&State>, other: Option<&State>| {
            same(one, other) || [one, other].iter().all(|state| state.is_some_and(State::is_folder))
        };
        match at_source {
            Some(_) if self.is_resumed && agree(at_source, after) => return Ok(()),
            Some(_) => return Err(Conflict(source.path(), Problem::New)),
            None if !agree(at_landing, after) => return Err(changed(landing, at_landing)),
            None => {}
        }
        self.landings.insert(landing.key());
        self.repairs.push(Repair::MoveBack { from: landing.path().into(), to: source.path().into() });
        if let Some(before) = source.before.as_ref().filter(|it| it.is_folder() && same(at_landing, after)) {
            self.repairs.push(Repair::Retime(source.path().into(), before.modified));
        }
        Ok(())
    }

    /// A folder that was there both before and after the run.
    fn folder(
        &mut self,
        node: &'a Node,
        before: &State,
        after: &State,
        now: Option<&State>,
    ) -> Result<(), Conflict<'a>> {
        let path = node.path();
        let Some(now) = now.filter(|now| now.is_folder()) else { return Err(changed(node, now)) };
        let may_be_ours = (self.is_resumed || self.was_killed) && !self.is_later(path, now);
        let has_our_time = may_be_ours || !self.was_killed && now.modified == after.modified;
        let modified = if has_our_time { before.modified } else { now.modified };
        if node.fate == Fate::Parent || node.fate == Fate::Move {
            if self.later.is_empty() && Disk::REAL.resolve(path) != path {
                return Err(Conflict(path, Problem::BehindLink));
            }
            if self.later.is_empty()
                && before.modified != after.modified
                && rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_err()
            {
                return Err(Conflict(path, Problem::ReadOnly));
            }
            self.repairs.extend(has_our_time.then(|| Repair::Retime(path.into(), modified)));
            return Ok(());
        }
        let access = |state: &State| (state.mode, state.owner);
        // Even a look at a shut folder opens it for a moment, and we may have been killed just then.
        let is_opened =
            |it: &State| now.mode == it.mode | 0o700 && (self.is_resumed || files::shuts_us_out(it, 0o500));
        let was_opened = is_opened(before) || is_opened(after);
        let was_set = access(before) != access(after);
        if was_set && !was_opened && access(now) != access(after) && access(now) != access(before) {
            return Err(changed(node, Some(now)));
        }
        self.open(path, now);
        self.reattribute(node, Stay::InPlace);
        let wanted = State { modified, ..if was_set || was_opened { before } else { now }.clone() };
        self.repairs.push(match was_set {
            true => Repair::Reset(path.into(), wanted, difference(before, Some(after))),
            false => Repair::Finish(path.into(), wanted),
        });
        Ok(())
    }

    /// Anything else that the run touched.
    fn entry(
        &mut self,
        node: &'a Node,
        after: Option<&State>,
        now: Option<&State>,
    ) -> Result<(), Conflict<'a>> {
        let (path, before) = (node.path(), node.before.as_ref());
        let is_folder = |state: Option<&State>| state.is_some_and(State::is_folder);
        // A new folder is judged by what it holds.
        let was_rewritten = || self.later.locate(path).is_some_and(|now| self.seal.was_rewritten(node, &now));
        let is_as_left = same(now, after) && !was_rewritten() || is_folder(now) && is_folder(after);
        // If a later run put it back, undoing that one would bring this change back too.
        if !is_as_left && !is_folder(now) && (self.is_newest || self.is_resumed) && self.is_back(node, now) {
            if self.is_resumed && now.is_some() {
                self.reattribute(
                    node,
                    if node.fate == Fate::Metadata { Stay::InPlace } else { Stay::Remade },
                );
            }
            return Ok(());
        }
        let is_later = || now.is_some_and(|now| !now.is_folder() && self.is_later(path, now));
        let is_doubtful = self.was_killed || !is_as_left;
        if !is_as_left && !self.is_resumed || is_doubtful && is_later() {
            return Err(changed(node, now));
        }
        if let Some(before) = before.filter(|_| node.fate == Fate::Metadata) {
            if now.is_none_or(|now| (now.kind, now.size) != (before.kind, before.size)) {
                return Err(changed(node, now));
            }
            self.reattribute(node, Stay::InPlace);
            self.repairs.push(Repair::Reset(path.into(), before.clone(), difference(before, after)));
            return Ok(());
        }
        let is_file = |state: Option<&State>| state.is_some_and(|state| state.kind == Type::File);
        let kept = before.filter(|_| is_file(before)).map(|before| self.examine(node, before)).transpose()?;
        let in_place = node.fate == Fate::Overwrite
            && is_file(now)
            && is_file(before)
            && before.map(|it| it.identity) == after.map(|it| it.identity);
        if let Some(now) = now {
            self.open(path, now);
            if is_doubtful && !now.is_folder() {
                self.repairs.push(Repair::SetAside { path: path.into(), kind: now.kind, stays: in_place });
            }
            if !(in_place || now.is_folder() && is_folder(before)) {
                self.doomed.extend(now.is_folder().then_some(path));
                self.repairs.push(Repair::Delete { path: path.into(), state: now.clone() });
            }
        }
        if let Some(before) = before {
            if kept != Some(Kept::Original) {
                self.reattribute(node, if in_place { Stay::InPlace } else { Stay::Remade });
            }
            let (number, over) = (node.number, now.is_some());
            self.repairs.push(Repair::Restore {
                path: path.into(),
                number,
                before: before.clone(),
                over,
                in_place,
            });
            self.repairs.extend(before.is_folder().then(|| Repair::Finish(path.into(), before.clone())));
        }
        Ok(())
    }

    fn examine(&self, node: &'a Node, before: &State) -> Result<Kept, Conflict<'a>> {
        let sum = self.seal.copy_sums.get(&node.number).copied();
        match Kept::examine(&self.part.kept(node.number), before, sum) {
            Kept::Lost => Err(Conflict(node.path(), Problem::CopyLost)),
            Kept::Damaged => Err(Conflict(node.path(), Problem::CopyDamaged)),
            whole => Ok(whole),
        }
    }

    /// It is taken after any later repair to the same entry, since a new owner costs a file its capabilities.
    fn reattribute(&mut self, node: &Node, stay: Stay) {
        let Some(before) = self.attributes.get(&node.number) else { return };
        let left = match (stay, self.seal.attributes.get(&node.number)) {
            (Stay::InPlace, None) => return,
            (Stay::InPlace, left) => left.cloned(),
            (Stay::Remade, _) => None,
        };
        self.repairs.push(Repair::Reattribute { path: node.path().into(), before: before.clone(), left });
    }

    fn is_back(&self, node: &Node, now: Option<&State>) -> bool {
        let is_file = node.is_kept() && now.is_some_and(|now| now.kind == Type::File);
        let differs = || files::same_contents(node.path(), &self.part.kept(node.number)).is_ok_and(|it| !it);
        same(now, node.before.as_ref()) && !(is_file && differs())
    }

    fn open(&mut self, path: &Path, now: &State) {
        if now.is_folder() && files::shuts_us_out(now, 0o700) {
            self.repairs.push(Repair::Open(path.into(), now.mode | 0o700));
        }
    }

    /// An archive can give a file any time, but only the clock sets the time of its inode.
    fn is_later(&self, path: &Path, now: &State) -> bool {
        let is_after = |(seconds, nanoseconds): (i64, i64)| {
            let since_1970 = self.last_alive.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            u64::try_from(seconds)
                .is_ok_and(|seconds| Duration::new(seconds, nanoseconds as u32) > since_1970)
        };
        is_after(now.modified)
            && path.symlink_metadata().map_or(true, |it| is_after((it.ctime(), it.ctime_nsec())))
    }
}

/// A move that was cut short may have made a copy, which `copied` starts with. That is deleted, so
/// the source must still have all of it.
fn check_source_is_whole<'a>(source: &Node, copied: &'a [Node]) -> Result<(), Conflict<'a>> {
    let Some(top) = copied.first() else { return Ok(()) };
    let may_be_below = |node: &&Node| node.key().as_encoded_bytes().starts_with(top.key().as_encoded_bytes());
    let is_stranded = |node: &&Node| {
        let name = node.path().strip_prefix(top.path());
        name.is_ok_and(|name| matches!(State::of(&source.path().join(name)), Ok(None)))
    };
    let stranded = copied[1..].iter().take_while(may_be_below).find(is_stranded);
    stranded.map_or(Ok(()), |node| Err(Conflict(node.path(), Problem::Stranded)))
}

fn difference(before: &State, after: Option<&State>) -> ChangeKind {
    match after {
        Some(after) if after.owner != before.owner => ChangeKind::Owner,
        Some(after) if after.mode != before.mode => ChangeKind::Mode,
        _ => ChangeKind::Touch,
    }
}

fn changed<'a>(node: &'a Node, now: Option<&State>) -> Conflict<'a> {
    Conflict(node.path(), if now.is_some() { Problem::Changed } else { Problem::Gone })
}
