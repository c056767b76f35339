//! One run's entry in the journal, from before it starts until it is sealed.

use std::borrow::Borrow;
use std::fs;
use std::io;
use std::sync::mpsc::Sender;
use std::time::SystemTime;

use super::attributes::AttributeTable;
use super::entry::Entry;
use super::files;
use super::format::{Header, VERSION, write_line};
use super::keep::keep_all;
use super::litter::find_litter;
use super::node::{self, Fate, Node};
use super::part::Part;
use super::repository;
use super::seal::Seal;
use super::store::Store;
use crate::context::Context;
use crate::disk::{Bytes, Change, State};
use crate::forecast::RepositoryChange;
use crate::validate::{Stage, Validated};

/// How the work of a part ended.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Tidy,
    /// Its program failed or was stopped, and may have left a temporary file.
    Abrupt,
}

/// A run's entry while it is being written. Nothing is on disk before the first `begin`.
pub struct Journal<'a> {
    context: &'a Context,
    header: Header,
    /// With what keeps its time fresh.
    entry: Option<(Entry, Sender<()>)>,
    parts: usize,
    /// What is known of a part that has begun and is not sealed.
    open: Option<(Vec<Node>, AttributeTable)>,
    has_changed: bool,
}

impl<'a> Journal<'a> {
    pub fn new(plan: &Validated, context: &'a Context) -> Self {
        let header = Header {
            version: VERSION,
            command: plan.line(),
            folder: Bytes(context.site.cwd.as_path().into()),
            started: jiff::Timestamp::now().as_second(),
            bytes: plan.bytes_to_keep(),
            trashes: plan.steps.iter().any(|step| !step.effects.trashes.is_empty()),
            temporaries: plan.stages().filter_map(Stage::temporaries).map(String::from).collect(),
            agent: context.site.agent.as_ref().map(|agent| agent.name.clone()),
        };
        Self { context, header, entry: None, parts: 0, open: None, has_changed: false }
    }

    pub fn has_begun(&self) -> bool {
        self.parts > 0
    }

    /// Starts a part. When this returns, all that an undo of it needs is on disk.
    pub fn begin(&mut self, changes: impl Iterator<Item: Borrow<Change>>) -> io::Result<()> {
        let nodes = node::nodes(changes)?;
        let (entry, _) = match &mut self.entry {
            Some(known) => known,
            unmade => {
                let entry = Store::new(&self.context.site.home).create()?;
                match entry.mark_running().and_then(|()| entry.heartbeat()) {
                    Ok(heartbeat) => unmade.insert((entry, heartbeat)),
                    Err(error) => return entry.forget().and(Err(error)),
                }
            }
        };
        let (part, header) = (entry.part(self.parts), &self.header);
        let written = part.write_before(
            |file| write_line(file, header).and_then(|()| write_line(file, &nodes)),
            || keep_all(&part, &nodes, &self.context.site.watch),
        );
        if written.is_err() && self.parts > 0 {
            // What this cannot remove goes with the entry.
            let _ = part.forget();
        }
        (self.open, self.parts) = (Some((nodes, written?)), self.parts + 1);
        Ok(())
    }

    /// Makes the open part cover a repository too.
    pub fn watch(&self, change: Option<&RepositoryChange>) -> io::Result<()> {
        self.entry
            .as_ref()
            .zip(change)
            .map_or(Ok(()), |((entry, _), change)| repository::begin(entry, change))
    }

    /// Notes what became of the open part. Only the last part may lack this, so after a failure
    /// no other may begin.
    pub fn seal(&mut self, ending: Ending) -> io::Result<()> {
        let (Some((entry, _)), Some((nodes, attributes))) = (&self.entry, self.open.take()) else {
            return Ok(());
        };
        let had_changed = std::mem::replace(&mut self.has_changed, true);
        let part = entry.part(self.parts - 1);
        let mut seal = Seal::new(&nodes, &attributes, &part)?;
        if ending == Ending::Abrupt {
            let run = part.started()?..=SystemTime::now();
            seal.adopted.extend(find_litter(&self.header.temporaries, &nodes, run)?);
        }
        seal.sum_copies(&nodes, &part);
        let has_changed = seal.untouched.len() < nodes.len() || !seal.adopted.is_empty();
        self.has_changed = repository::seal(entry)? || had_changed || has_changed;
        part.write_seal(|file| write_line(file, &seal))?;
        for node in nodes.iter().filter(|node| node.is_kept()) {
            if node.fate == Fate::Overwrite {
                choose_copy(&part, node, seal.after[node.number].as_ref())?;
            }
            if !seal.touched(node) {
                files::if_there(fs::remove_file(part.kept(node.number)))?;
            }
        }
        Ok(())
    }

    /// Gives the entry's number. If the run changed nothing, the entry is dropped.
    pub fn close(self) -> Option<u64> {
        let (entry, _) = self.entry?;
        // Whatever cannot be removed or pruned now, the next run tries again.
        if !self.has_changed {
            let _ = entry.forget();
            return None;
        }
        // Older entries make room only now, so a run that comes to nothing costs none of them.
        let _ = Store::new(&self.context.site.home).prune(&self.context.settings, self.header.bytes > 0);
        Some(entry.id)
    }
}

/// An overwritten file with other names is kept both ways. If the run replaced it, the original is the better
/// copy, since it has the file's other names.
pub fn choose_copy(part: &Part, node: &Node, after: Option<&State>) -> io::Result<()> {
    let path = part.original(node.number);
    let Some(original) = State::of(&path)? else { return Ok(()) };
    let is_replaced = after.is_none_or(|after| after.identity != original.identity);
    if is_replaced && node::same(Some(&original), node.before.as_ref()) {
        fs::rename(path, part.kept(node.number))
    } else {
        fs::remove_file(path)
    }
}
