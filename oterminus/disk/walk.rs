//! A walk down from some folders, on every core. It follows no link.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ignore::{WalkBuilder, WalkState};

use super::state::{State, Type};
use super::view::Disk;
use crate::watch::{Meter, Watch, Work};

/// Entries between two reports of progress.
const STRIDE: usize = 256;

/// An entry that a walk has come to. Its type is known without asking the disk.
pub struct Sighting<'a> {
    pub path: &'a Path,
    pub kind: Type,
    /// A starting folder's own entries are at 1.
    pub depth: usize,
    known: Option<&'a State>,
}

impl<'a> Sighting<'a> {
    pub fn of(path: &'a Path, state: &'a State, depth: usize) -> Self {
        Self { path, kind: state.kind, depth, known: Some(state) }
    }

    /// `None` if it has just gone, or cannot be looked at.
    pub fn state(&self) -> Option<State> {
        self.known.cloned().or_else(|| State::of(self.path).ok()?)
    }
}

/// What a walk tells. Several threads call it at once.
pub trait Visitor: Send + Sync + 'static {
    /// Says whether to look inside, if it is a folder.
    fn visit(&self, entry: &Sighting) -> bool;
    /// A folder could not be read.
    fn shut_out(&self) {}
    fn has_enough(&self) -> bool {
        false
    }
}

struct Walk<V> {
    visitor: V,
    starts: Vec<PathBuf>,
    seen: AtomicUsize,
    meter: Meter,
    watch: Watch,
}

impl<V: Visitor> Walk<V> {
    fn is_over(&self) -> bool {
        self.visitor.has_enough() || self.watch.is_cancelled()
    }

    fn enters(&self, entry: &Sighting) -> bool {
        if self.seen.fetch_add(1, Relaxed).is_multiple_of(STRIDE) {
            // `is_over` sees a cancellation too.
            let _ = self.meter.add(STRIDE);
        }
        // A start below another is walked once, from itself.
        !self.is_over()
            && self.visitor.visit(entry)
            && entry.kind == Type::Folder
            && !self.starts.iter().any(|start| start.as_os_str() == entry.path.as_os_str())
    }

    fn in_parallel(self: &Arc<Self>) {
        let mut builder = WalkBuilder::from_iter(&self.starts);
        let walk = Arc::clone(self);
        // The visit is made in the filter, so that only folders are queued as work.
        builder.standard_filters(false).filter_entry(move |entry| {
            let kind = entry.file_type().map_or(Type::Special, Type::from);
            walk.enters(&Sighting { path: entry.path(), kind, depth: entry.depth(), known: None })
        });
        builder.build_parallel().run(|| {
            Box::new(|entry| {
                if entry.is_err() {
                    self.visitor.shut_out();
                }
                if self.is_over() { WalkState::Quit } else { WalkState::Continue }
            })
        });
    }

    /// `ignore` can walk only what is really there.
    fn over(&self, disk: &Disk) {
        let mut pending: Vec<(PathBuf, usize)> = self.starts.iter().map(|start| (start.clone(), 1)).collect();
        while let Some((folder, depth)) = pending.pop() {
            let Ok(children) = disk.children(&folder) else {
                self.visitor.shut_out();
                continue;
            };
            let entered =
                children.flatten().filter(|(path, state)| self.enters(&Sighting::of(path, state, depth)));
            pending.extend(entered.map(|(path, _)| (path, depth + 1)));
        }
    }
}

/// Visits all that is below the resolved folders in `starts`, and gives the visitor back.
pub fn walk<V: Visitor>(disk: &Disk, starts: &[PathBuf], visitor: V, watch: &Watch) -> io::Result<V> {
    let (starts, meter) = (starts.to_vec(), watch.meter(Work::Looking, None));
    let walk = Arc::new(Walk { visitor, starts, seen: AtomicUsize::new(0), meter, watch: watch.clone() });
    match () {
        () if walk.starts.is_empty() => {}
        () if disk.is_real() => walk.in_parallel(),
        () => walk.over(disk),
    }
    watch.check()?;
    Arc::into_inner(walk).map(|walk| walk.visitor).ok_or_else(|| io::Error::other("the walk did not end"))
}

/// Runs `rayon`'s iterators in threads that start here, and so are as confined as this one.
pub fn on_every_core<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    Ok(rayon::ThreadPoolBuilder::new().build().map_err(io::Error::other)?.install(work))
}

/// The results, in order, of a small piece of work on each item. A few are not worth the threads.
pub fn for_each_of<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> io::Result<Vec<R>> {
    use rayon::prelude::*;
    const FEW: usize = 256;
    if items.len() <= FEW {
        return Ok(items.iter().map(work).collect());
    }
    on_every_core(|| items.par_iter().map(&work).collect())
}
