//! One run's folder in the journal. It is its own first part, and holds the later ones.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};

use super::files;
use super::part::Part;

/// Its time says when we were last at work. An undo renames it, which needs no free space.
pub const RUNNING: &str = "running";
pub const UNDOING: &str = "undoing";
/// It could not be undone, so a plain `undo` passes over it.
pub const STUCK: &str = "stuck";

const BEAT: Duration = Duration::from_millis(200);

/// One run's folder, locked for as long as this lives.
pub struct Entry {
    pub id: u64,
    path: PathBuf,
    folder: File,
}

impl Entry {
    pub(super) fn open(id: u64, path: PathBuf) -> io::Result<Self> {
        let folder = File::open(&path)?;
        match folder.try_lock() {
            Ok(()) => Ok(Self { id, path, folder }),
            Err(TryLockError::WouldBlock) => {
                let why = "another OTerminus, or a program that it started, is still at work on it";
                Err(io::Error::new(io::ErrorKind::WouldBlock, why))
            }
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    pub fn part(&self, number: usize) -> Part {
        Part(if number == 0 { self.path.clone() } else { self.path.join(format!("part-{number}")) })
    }

    /// How many parts have started. The first has, or the entry would not be listed.
    pub(super) fn parts(&self) -> usize {
        1 + (1..).take_while(|number| self.part(*number).has_started()).count()
    }

    /// Where an undo puts what it is not sure that it may delete. Nothing prunes it.
    pub(super) fn aside(&self) -> PathBuf {
        self.path.parent().unwrap_or(&self.path).with_file_name("set-aside").join(self.id.to_string())
    }

    /// The programs that we start from now on share the lock. So if we are killed, nothing judges
    /// the run while one of them can still write.
    pub(super) fn mark_running(&self) -> io::Result<()> {
        rustix::io::fcntl_setfd(&self.folder, rustix::io::FdFlags::empty())?;
        files::create(&self.path.join(RUNNING)).map(drop)
    }

    pub fn mark_stuck(&self) {
        // Without the mark it is only tried first again.
        let _ = files::create(&self.path.join(STUCK));
    }

    pub(super) fn is_half_undone(&self) -> bool {
        self.path.join(UNDOING).exists()
    }

    pub(super) fn mark_half_undone(&self) -> io::Result<()> {
        files::if_there(fs::rename(self.path.join(RUNNING), self.path.join(UNDOING)))?;
        self.folder.sync_all()
    }

    fn pulse(&self) -> io::Result<File> {
        File::options().write(true).open(self.path.join(if self.is_half_undone() {
            UNDOING
        } else {
            RUNNING
        }))
    }

    /// Notes the time over and over, until the value is dropped or the process dies.
    pub(super) fn heartbeat(&self) -> io::Result<Sender<()>> {
        let pulse = self.pulse()?;
        pulse.set_modified(SystemTime::now())?;
        let (alive, ended) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            while ended.recv_timeout(BEAT) == Err(RecvTimeoutError::Timeout) {
                // A missed beat only makes a later undo more wary.
                let _ = pulse.set_modified(SystemTime::now());
            }
        })?;
        Ok(alive)
    }

    /// A change after this time cannot be the work of the run, or of an undo.
    pub(super) fn last_alive(&self) -> io::Result<SystemTime> {
        Ok(self.pulse()?.metadata()?.modified()? + 5 * BEAT)
    }

    pub fn forget(self) -> io::Result<()> {
        self.part(0).forget()
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        // Closing it is not enough, if a program has left something running in the background.
        let _ = self.folder.unlock();
    }
}
