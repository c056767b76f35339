//! The steps that take the disk back to how it was before a run, or the reason why none may.

use std::collections::HashSet;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::entry::Entry;
use super::files;
use super::format::{Header, Stored};
use super::node::{self, Node, Role, same};
use super::seal::{self, Seal};
use super::step::{self, Step};
use super::store::Store;
use crate::context::Context;
use crate::registry::{Risk, Site};
use crate::text;
use crate::validate::disk::{self, State, Type};
use crate::validate::{self, Bounds, Effect, Kind};

pub struct Reversal {
    pub header: Header,
    pub(super) steps: Vec<Step>,
    /// The run was killed, so what it did is judged from what is there now.
    pub was_killed: bool,
    pub is_resumed: bool,
    /// Overwritten nodes that still have both of their copies, and what is there now.
    pub(super) undecided: Vec<(Node, Option<State>)>,
}

impl Reversal {
    /// An error is a sentence for the person.
    pub fn new(entry: &Entry, site: &Site) -> Result<Self, String> {
        let fault =
            |error: io::Error| format!("Change {} cannot be used: {}.", entry.id, text::cause(&error));
        let Stored { header, mut nodes, seal } = entry.read().map_err(fault)?;
        let (was_killed, is_resumed) = (seal.is_none(), entry.is_half_undone());
        let mut seal = seal.map_or_else(|| Seal::new(&nodes, entry), Ok).map_err(fault)?;
        for (path, state) in std::mem::take(&mut seal.adopted) {
            nodes.push(Node { number: seal.after.len(), ..Node::new(&path.0, Role::Create, None) });
            seal.after.push(Some(state));
        }
        nodes.sort_by(|one, other| one.key().cmp(other.key()));
        let now = seal::observe(&nodes).map_err(fault)?;
        let last_alive = entry.last_alive().map_err(fault)?;
        let is_newest = Store::new(&site.home).ids().map_err(fault)?.last() == Some(&entry.id);
        let (steps, landings, doomed) = Default::default();
        let mut planner = Planner {
            entry,
            seal: &seal,
            was_killed,
            is_resumed,
            is_newest,
            last_alive,
            steps,
            landings,
            doomed,
        };

        let planned = match now.strangers.first() {
            Some((path, _)) => Err(Conflict(&path.0, "is new")),
            None => planner.plan(&nodes, &now.states),
        };
        planned.map_err(|Conflict(path, problem)| {
            format!(
                "{} {problem} since `{}` ran, so nothing was undone. Put it back as it was, or give this \
                 change up with `oterminus undo forget {}`.",
                disk::name(path, site),
                header.title(),
                entry.id
            )
        })?;
        let mut steps = planner.steps;
        steps.sort_by_key(Step::phase);
        let phases = steps.chunk_by_mut(|one, other| one.phase() == other.phase());
        phases.filter(|phase| phase[0].goes_upwards()).for_each(<[Step]>::reverse);
        let undecided =
            nodes.into_iter().zip(now.states).filter(|(node, _)| was_killed && node.role == Role::Overwrite);
        Ok(Self { header, steps, was_killed, is_resumed, undecided: undecided.collect() })
    }

    /// An undo writes, so it meets the policy mode and the bounds that a command would.
    pub fn check(&self, context: &Context) -> Result<(), String> {
        validate::allows(&context.settings, Risk::Write, "`undo`")?;
        Bounds::new(context).check_writes(self.steps.iter().flat_map(Step::paths))
    }

    pub fn summary(&self) -> Vec<Effect<'_>> {
        step::summary(&self.steps)
    }

    /// Checks again, since the disk may have changed while the person read the preview.
    pub fn still_holds(&self, entry: &Entry, site: &Site) -> Result<(), String> {
        match Self::new(entry, site)?.steps == self.steps {
            true => Ok(()),
            false => Err("The files changed after the preview, so nothing was undone. Ask again.".into()),
        }
    }
}

struct Conflict<'a>(&'a Path, &'static str);

struct Planner<'a> {
    entry: &'a Entry,
    seal: &'a Seal,
    was_killed: bool,
    is_resumed: bool,
    is_newest: bool,
    last_alive: SystemTime,
    steps: Vec<Step>,
    /// Paths that a move back will leave empty, and folders that will be deleted.
    landings: HashSet<&'a Path>,
    doomed: HashSet<&'a Path>,
}

impl<'a> Planner<'a> {
    fn plan(&mut self, nodes: &'a [Node], states: &[Option<State>]) -> Result<(), Conflict<'a>> {
        for (node, now) in nodes.iter().zip(states).filter(|(node, _)| self.seal.touched(node)) {
            if let Some(at) = node.to.as_ref().and_then(|to| node::find(nodes, &to.0)) {
                self.move_back(node, now.as_ref(), &nodes[at], states[at].as_ref())?;
            }
        }
        for (node, now) in nodes.iter().zip(states) {
            let is_landing = self.landings.contains(node.path());
            let after = self.seal.after[node.number].as_ref().filter(|_| !is_landing);
            let now = now.as_ref().filter(|_| !is_landing);
            let stays_a_folder =
                [node.before.as_ref(), after].iter().all(|it| it.is_some_and(State::is_folder));
            match (&node.before, after) {
                (Some(before), Some(after)) if stays_a_folder => self.folder(node, before, after, now)?,
                _ if !self.seal.touched(node) => {
                    if now.is_some() && node.path().parent().is_some_and(|it| self.doomed.contains(it)) {
                        return Err(Conflict(node.path(), "is new"));
                    }
                }
                _ if node.role == Role::Move => {}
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
            Some(_) => return Err(Conflict(source.path(), "is new")),
            None if !agree(at_landing, after) => return Err(changed(landing, at_landing)),
            None => {}
        }
        self.landings.insert(landing.path());
        self.steps.push(Step::MoveBack { from: landing.path().into(), to: source.path().into() });
        if let Some(before) = source.before.as_ref().filter(|it| it.is_folder() && same(at_landing, after)) {
            self.steps.push(Step::Retime(source.path().into(), before.modified));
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
        if node.role == Role::Parent || node.role == Role::Move {
            if disk::resolve(path) != path {
                return Err(Conflict(path, "has come to lie behind a link"));
            }
            if before.modified != after.modified
                && rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_err()
            {
                return Err(Conflict(path, "has become read-only"));
            }
            self.steps.extend(has_our_time.then(|| Step::Retime(path.into(), modified)));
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
        let wanted = State { modified, ..if was_set || was_opened { before } else { now }.clone() };
        self.steps.push(match was_set {
            true => Step::Reset(path.into(), wanted, difference(before, Some(after))),
            false => Step::Finish(path.into(), wanted),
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
        let is_as_left =
            same(now, after) && !self.seal.was_rewritten(node) || is_folder(now) && is_folder(after);
        // If a later run put it back, undoing that one would bring this change back too.
        if !is_as_left && !is_folder(now) && (self.is_newest || self.is_resumed) && self.is_back(node, now) {
            return Ok(());
        }
        let is_later = || now.is_some_and(|now| !now.is_folder() && self.is_later(path, now));
        let is_doubtful = self.was_killed || !is_as_left;
        if !is_as_left && !self.is_resumed || is_doubtful && is_later() {
            return Err(changed(node, now));
        }
        if let Some(before) = before.filter(|_| node.role == Role::Metadata) {
            if now.is_none_or(|now| (now.kind, now.size) != (before.kind, before.size)) {
                return Err(changed(node, now));
            }
            self.steps.push(Step::Reset(path.into(), before.clone(), difference(before, after)));
            return Ok(());
        }
        let is_file = |state: Option<&State>| state.is_some_and(|state| state.kind == Type::File);
        if is_file(before) && self.entry.kept(node.number).symlink_metadata().is_err() {
            return Err(Conflict(path, "has lost its copy in the journal"));
        }
        let in_place = node.role == Role::Overwrite
            && is_file(now)
            && is_file(before)
            && before.map(|it| it.identity) == after.map(|it| it.identity);
        if let Some(now) = now {
            self.open(path, now);
            if is_doubtful && !now.is_folder() {
                self.steps.push(Step::SetAside { path: path.into(), kind: now.kind, stays: in_place });
            }
            if !(in_place || now.is_folder() && is_folder(before)) {
                self.doomed.extend(now.is_folder().then_some(path));
                self.steps.push(Step::Delete { path: path.into(), state: now.clone() });
            }
        }
        if let Some(before) = before {
            let (number, over) = (node.number, now.is_some());
            self.steps.push(Step::Restore {
                path: path.into(),
                number,
                before: before.clone(),
                over,
                in_place,
            });
            self.steps.extend(before.is_folder().then(|| Step::Finish(path.into(), before.clone())));
        }
        Ok(())
    }

    fn is_back(&self, node: &Node, now: Option<&State>) -> bool {
        let is_file = node.is_kept() && now.is_some_and(|now| now.kind == Type::File);
        let differs = || files::same_contents(node.path(), &self.entry.kept(node.number)).is_ok_and(|it| !it);
        same(now, node.before.as_ref()) && !(is_file && differs())
    }

    fn open(&mut self, path: &Path, now: &State) {
        if now.is_folder() && files::shuts_us_out(now, 0o700) {
            self.steps.push(Step::Open(path.into(), now.mode | 0o700));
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

fn difference(before: &State, after: Option<&State>) -> Kind {
    match after {
        Some(after) if after.owner != before.owner => Kind::Owner,
        Some(after) if after.mode != before.mode => Kind::Mode,
        _ => Kind::Touch,
    }
}

fn changed<'a>(node: &'a Node, now: Option<&State>) -> Conflict<'a> {
    Conflict(node.path(), if now.is_some() { "has changed" } else { "has gone" })
}
