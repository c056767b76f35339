//! One run's entry in the journal, from before it starts until it is sealed.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::mpsc::Sender;

use rustix::fs::AtFlags;

use super::files::{self, at};
use super::format::{Header, VERSION};
use super::node::{self, Node, Role};
use super::seal::Seal;
use super::store::{Entry, Store};
use crate::interrupt;
use crate::plan::Context;
use crate::validate::Effects;
use crate::validate::disk::{self, Bytes, State, Type};

/// Beyond this many copies, it is quicker to flush the whole disk once.
const FLUSHED_SINGLY: usize = 32;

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

fn keep_all(entry: &Entry, nodes: &[Node], progress: fn(usize, usize)) -> io::Result<()> {
    let mut keeper = Keeper { entry, parent: None, copies: HashMap::new() };
    let total = nodes.iter().filter(|node| node.is_kept()).count();
    let kept = nodes.iter().filter(|node| node.is_kept()).enumerate().try_for_each(|(done, node)| {
        interrupt::check()?;
        progress(done, total);
        keeper.keep(node).map_err(at(node.path()))
    });
    progress(total, total);
    kept?;
    if keeper.copies.len() > FLUSHED_SINGLY {
        #[cfg(target_os = "linux")]
        rustix::fs::syncfs(&entry.folder)?;
        #[cfg(not(target_os = "linux"))]
        rustix::fs::sync();
    }
    Ok(())
}

struct Keeper<'a> {
    entry: &'a Entry,
    /// The last node's folder, which spares the kernel the whole path of the next.
    parent: Option<(&'a Path, File)>,
    /// The node that holds each copied inode, so that its other names become links to it.
    copies: HashMap<(u64, u64), usize>,
}

impl<'a> Keeper<'a> {
    fn keep(&mut self, node: &'a Node) -> io::Result<()> {
        match node.role {
            Role::Remove if self.link(node).is_ok() => return Ok(()),
            // A first extra name would make `cp -a` replace the file. With no link, the copy serves.
            Role::Overwrite if disk::has_other_names(node.path()) => {
                drop(fs::hard_link(node.path(), self.entry.original(node.number)))
            }
            _ => {}
        }
        // A symbolic link is all in its node, and a pipe or a device holds nothing.
        let Some(before) = node.before.as_ref().filter(|before| before.kind == Type::File) else {
            return Ok(());
        };
        let kept = self.entry.kept(node.number);
        let twin = self.copies.get(&before.identity).map(|twin| self.entry.kept(*twin));
        if twin.is_some_and(|twin| fs::hard_link(twin, &kept).is_ok()) {
            return Ok(());
        }
        let copy = files::copy(node.path(), &kept)?;
        self.copies.insert(before.identity, node.number);
        if self.copies.len() <= FLUSHED_SINGLY { copy.sync_all() } else { Ok(()) }
    }

    fn link(&mut self, node: &'a Node) -> io::Result<()> {
        let (folder, name) =
            node.path().parent().zip(node.path().file_name()).ok_or(io::ErrorKind::InvalidInput)?;
        let parent = match self.parent.take() {
            Some(last) if last.0.as_os_str() == folder.as_os_str() => last,
            _ => (folder, File::open(folder)?),
        };
        let (_, parent) = self.parent.insert(parent);
        Ok(rustix::fs::linkat(parent, name, &self.entry.folder, node.number.to_string(), AtFlags::empty())?)
    }
}
