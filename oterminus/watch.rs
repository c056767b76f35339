//! How long work reports to a front end, and learns that it should stop.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// What is taking the time.
#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Looking,
    Keeping,
    Changing,
    Undoing,
}

/// How far some work has come. A walk does not know its total.
pub struct Progress {
    pub work: Work,
    pub done: usize,
    pub total: Option<usize>,
}

/// The part of a front end that any thread may call.
pub trait Watcher: Send + Sync {
    fn is_cancelled(&self) -> bool;
    /// `None` says that the work has ended.
    fn progress(&self, progress: Option<Progress>);
}

/// A handle on a watcher. The default has none, and so is never cancelled.
#[derive(Clone, Default)]
pub struct Watch {
    watcher: Option<Arc<dyn Watcher>>,
    deadline: Option<Instant>,
}

impl Watch {
    pub fn new(watcher: impl Watcher + 'static) -> Self {
        Self { watcher: Some(Arc::new(watcher)), deadline: None }
    }

    /// The same, but cancelled too once this much time has passed.
    pub fn within(&self, time: Option<Duration>) -> Self {
        Self { deadline: time.and_then(|time| Instant::now().checked_add(time)), ..self.clone() }
    }

    pub fn is_overdue(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn is_cancelled(&self) -> bool {
        self.watcher.as_ref().is_some_and(|watcher| watcher.is_cancelled()) || self.is_overdue()
    }

    /// For long loops. `ErrorKind::Interrupted` would make `io::copy` try again.
    pub fn check(&self) -> io::Result<()> {
        if self.is_cancelled() { Err(io::Error::other("interrupted")) } else { Ok(()) }
    }

    pub fn meter(&self, work: Work, total: Option<usize>) -> Meter {
        Meter { watch: self.clone(), work, done: AtomicUsize::new(0), total }
    }
}

/// How much is copied between two looks at the watcher.
pub const PIECE: u64 = 1 << 20;

/// The work of one entry of this size: one unit, and one more for each piece.
pub fn weight(bytes: u64) -> usize {
    1 + (bytes / PIECE) as usize
}

/// Counts one piece of work, until it is dropped.
pub struct Meter {
    watch: Watch,
    work: Work,
    done: AtomicUsize,
    total: Option<usize>,
}

impl Meter {
    /// Fails once the work is cancelled.
    pub fn add(&self, units: usize) -> io::Result<()> {
        let done = self.done.fetch_add(units, Relaxed);
        if let Some(watcher) = &self.watch.watcher {
            watcher.progress(Some(Progress { work: self.work, done, total: self.total }));
        }
        self.watch.check()
    }

    /// A reader that counts each piece, and fails once the work is cancelled.
    pub fn reading<R: io::Read>(&self, source: R) -> impl io::Read {
        Metered { source, meter: self, uncounted: 0 }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        if let Some(watcher) = &self.watch.watcher {
            watcher.progress(None);
        }
    }
}

struct Metered<'a, R> {
    source: R,
    meter: &'a Meter,
    uncounted: u64,
}

impl<R: io::Read> io::Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        self.uncounted += length as u64;
        if self.uncounted >= PIECE {
            self.uncounted -= PIECE;
            self.meter.add(1)?;
        }
        Ok(length)
    }
}
