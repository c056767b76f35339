//! One run's entry in the journal, from before it starts until it is sealed.

use std::fs;
use std::io;
use std::sync::mpsc::Sender;

use super::entry::Entry;
use super::files;
use super::format::{Header, VERSION};
use super::keep::keep_all;
use super::node::{self, Node, Role};
use super::seal::Seal;
use super::store::Store;
use crate::context::Context;
use crate::validate::Effects;
use crate::validate::disk::{Bytes, State};

pub struct Journal {
    entry: Entry,
    nodes: Vec<Node>,
    has_copies: bool,
    heartbeat: Sender<()>,
}

impl Journal {
    /// When this returns, all that an undo needs is on disk. If it fails, it leaves nothing there.
    pub fn begin(
        command: String,
        effects: &Effects,
        context: &Context,
        progress: fn(usize, usize),
    ) -> io::Result<Self> {
        let nodes = node::nodes(&effects.changes)?;
        let header = Header {
            version: VERSION,
            command,
            folder: Bytes(context.site.cwd.clone()),
            started: jiff::Timestamp::now().as_second(),
            bytes: effects.bytes_to_keep(),
        };
        let entry = Store::new(&context.site.home).create()?;
        let written = entry.write_before(&header, &nodes, || keep_all(&entry, &nodes, progress));
        match written.and_then(|()| entry.heartbeat()) {
            Ok(heartbeat) => Ok(Self { entry, nodes, has_copies: header.bytes > 0, heartbeat }),
            Err(error) => {
                // The next run prunes whatever this cannot remove.
                let _ = entry.forget();
                Err(error)
            }
        }
    }

    pub fn id(&self) -> u64 {
        self.entry.id
    }

    /// Notes what the run did. If that is nothing, the entry is dropped and this returns false.
    pub fn seal(self, context: &Context) -> io::Result<bool> {
        let Self { entry, nodes, has_copies, heartbeat } = self;
        drop(heartbeat);
        let seal = Seal::new(&nodes, &entry)?;
        if seal.untouched.len() == nodes.len() {
            return entry.forget().map(|()| false);
        }
        entry.write_seal(&seal)?;
        for node in nodes.iter().filter(|node| node.is_kept()) {
            if node.role == Role::Overwrite {
                choose_copy(&entry, node, seal.after[node.number].as_ref())?;
            }
            if !seal.touched(node) {
                files::if_there(fs::remove_file(entry.kept(node.number)))?;
            }
        }
        // Older entries make room only now, so a run that comes to nothing costs none of them. If
        // they cannot, the next run tries again.
        let _ = Store::new(&context.site.home).prune(&context.settings, has_copies);
        Ok(true)
    }
}

/// An overwritten file with other names is kept both ways. If the run replaced it, the original is the better
/// copy, since it has the file's other names.
pub fn choose_copy(entry: &Entry, node: &Node, after: Option<&State>) -> io::Result<()> {
    let path = entry.original(node.number);
    let Some(original) = State::of(&path)? else { return Ok(()) };
    let is_replaced = after.is_none_or(|after| after.identity != original.identity);
    if is_replaced && node::same(Some(&original), node.before.as_ref()) {
        fs::rename(path, entry.kept(node.number))
    } else {
        fs::remove_file(path)
    }
}
