//! Keeps what a run would lose: by a hard link where that is enough, and else by a copy.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::thread;

use rustix::fs::AtFlags;

use super::attributes::{AttributeTable, Attributes};
use super::files::{self, at};
use super::format::write_line;
use super::node::{Fate, Node};
use super::part::{self, Part};
use crate::disk::{Disk, Type};
use crate::watch::{Meter, Watch, Work};

/// Beyond this many copies, it is quicker to flush the whole disk once.
const FLUSHED_SINGLY: usize = 32;

/// Gives the attributes that it has stored.
pub fn keep_all(part: &Part, nodes: &[Node], watch: &Watch) -> io::Result<AttributeTable> {
    let mut kept: Vec<&Node> = nodes.iter().filter(|node| node.is_kept()).collect();
    kept.sort_by_key(|node| part::shelf(node.number));
    let meter = watch.meter(Work::Keeping, Some(kept.iter().map(|node| node.weight()).sum()));
    let shelves = kept.chunk_by(|one, other| part::shelf(one.number) == part::shelf(other.number));
    let shelves = shelves.map(|nodes| Ok((part.make_shelf(nodes[0].number)?, nodes)));
    let shelves: Vec<(File, &[&Node])> = shelves.collect::<io::Result<_>>()?;
    let unlinked = link_all(&shelves, &meter)?;
    copy_all(part, &unlinked, &meter)?;
    shelves.iter().try_for_each(|(folder, _)| folder.sync_all())?;
    let has_no_contents_to_keep = |node: &&Node| node.is_altered() && !node.is_kept();
    keep_attributes(part, nodes.iter().filter(has_no_contents_to_keep).chain(unlinked))
}

fn keep_attributes<'a>(part: &Part, nodes: impl Iterator<Item = &'a Node>) -> io::Result<AttributeTable> {
    let table: AttributeTable =
        nodes.filter_map(|node| Some((node.number, Attributes::of(node.path())?))).collect();
    if !table.is_empty() {
        part.write_attributes(|file| write_line(file, &table))?;
    }
    Ok(table)
}

/// Gives the nodes that still need a copy.
fn link_all<'a>(shelves: &[(File, &[&'a Node])], meter: &Meter) -> io::Result<Vec<&'a Node>> {
    thread::scope(|scope| {
        let start =
            |(folder, nodes)| thread::Builder::new().spawn_scoped(scope, move || link(folder, nodes, meter));
        let threads: Vec<_> =
            shelves.iter().map(|(folder, nodes)| start((folder, *nodes))).collect::<io::Result<_>>()?;
        let mut rest = Vec::new();
        for thread in threads {
            rest.extend(thread.join().map_err(|_| io::Error::other("a thread stopped"))??);
        }
        Ok(rest)
    })
}

fn link<'a>(shelf: &File, nodes: &[&'a Node], meter: &Meter) -> io::Result<Vec<&'a Node>> {
    let mut rest = Vec::new();
    let parent = |node: &'a Node| node.path().parent().map(Path::as_os_str);
    for siblings in nodes.chunk_by(|one, other| parent(one) == parent(other)) {
        // With their folder open, the kernel need not walk each whole path.
        let folder = parent(siblings[0]).and_then(|folder| File::open(folder).ok());
        for &node in siblings {
            let link = |(folder, name)| {
                rustix::fs::linkat(folder, name, shelf, node.number.to_string(), AtFlags::empty()).is_ok()
            };
            if node.fate == Fate::Remove && folder.as_ref().zip(node.path().file_name()).is_some_and(link) {
                meter.add(node.weight())?;
            } else {
                rest.push(node);
            }
        }
    }
    Ok(rest)
}

fn copy_all(part: &Part, nodes: &[&Node], meter: &Meter) -> io::Result<()> {
    let mut copies = HashMap::new();
    for node in nodes {
        meter.add(1)?;
        copy(part, node, &mut copies, meter).map_err(at(node.path()))?;
    }
    if copies.len() > FLUSHED_SINGLY {
        #[cfg(target_os = "linux")]
        rustix::fs::syncfs(File::open(&part.0)?)?;
        #[cfg(not(target_os = "linux"))]
        rustix::fs::sync();
    }
    Ok(())
}

/// `copies` has the node that holds each copied inode, so that its other names become links to it.
fn copy(part: &Part, node: &Node, copies: &mut HashMap<(u64, u64), usize>, meter: &Meter) -> io::Result<()> {
    let kept = part.kept(node.number);
    match node.fate {
        // Its folder may be one that we can enter but not open.
        Fate::Remove if fs::hard_link(node.path(), &kept).is_ok() => return Ok(()),
        // A first extra name would make `cp -a` replace the file. With no link, the copy serves.
        Fate::Overwrite if Disk::REAL.has_other_names(node.path()) => {
            drop(fs::hard_link(node.path(), part.original(node.number)))
        }
        _ => {}
    }
    // A symbolic link is all in its node, and a pipe or a device holds nothing.
    let Some(before) = node.before.as_ref().filter(|before| before.kind == Type::File) else { return Ok(()) };
    if copies.get(&before.identity).is_some_and(|twin| fs::hard_link(part.kept(*twin), &kept).is_ok()) {
        return Ok(());
    }
    let copy = files::copy(node.path(), &kept, meter)?;
    copies.insert(before.identity, node.number);
    if copies.len() <= FLUSHED_SINGLY { copy.sync_all() } else { Ok(()) }
}
