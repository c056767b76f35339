//! One run's folder in the journal, which holds these files and the copies.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, BufWriter};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};

use super::files;
use super::format::{Header, Stored, write_line};
use super::node::Node;
use super::seal::Seal;

/// A line for the header and one for the nodes. Until it is there, no command has started.
pub const BEFORE: &str = "before.jsonl";
const SEAL: &str = "after.jsonl";
/// Its time says when we were last at work. An undo renames it, which needs no free space.
const RUNNING: &str = "running";
pub const UNDOING: &str = "undoing";

const BEAT: Duration = Duration::from_millis(200);

/// Which of an entry's folders holds a node's copy. There are several, as the kernel lets only one
/// thread at a time add to a folder.
pub fn shelf(number: usize) -> usize {
    number / 256 % 4
}

/// One run's folder, locked for as long as this lives.
pub struct Entry {
    pub id: u64,
    path: PathBuf,
    pub(super) folder: File,
}

impl Entry {
    pub(super) fn open(id: u64, path: PathBuf) -> io::Result<Self> {
        let folder = File::open(&path)?;
        match folder.try_lock() {
            Ok(()) => Ok(Self { id, path, folder }),
            Err(TryLockError::WouldBlock) => {
                Err(io::Error::other("another OTerminus is still at work on it"))
            }
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// A node's file as it was.
    pub(super) fn kept(&self, number: usize) -> PathBuf {
        self.shelf(number).join(number.to_string())
    }

    fn shelf(&self, number: usize) -> PathBuf {
        self.path.join(format!("kept-{}", shelf(number)))
    }

    pub(super) fn make_shelf(&self, number: usize) -> io::Result<File> {
        DirBuilder::new().mode(0o700).create(self.shelf(number))?;
        File::open(self.shelf(number))
    }

    /// A link to the file itself, while it is not known if the run replaces it or writes into it.
    pub(super) fn original(&self, number: usize) -> PathBuf {
        self.kept(number).with_extension("link")
    }

    /// Where an undo puts what it is not sure that it may delete. Nothing prunes it.
    pub(super) fn aside(&self) -> PathBuf {
        self.path.parent().unwrap_or(&self.path).with_file_name("set-aside").join(self.id.to_string())
    }

    /// Writes the nodes while `keep` makes the copies. The entry counts once both are on disk.
    pub(super) fn write_before(
        &self,
        header: &Header,
        nodes: &[Node],
        keep: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<()> {
        files::create(&self.path.join(RUNNING))?;
        let draft = std::thread::scope(|scope| {
            let lines = |file: &mut _| write_line(file, header).and_then(|()| write_line(file, nodes));
            let writer = std::thread::Builder::new().spawn_scoped(scope, move || self.draft(lines))?;
            keep()?;
            writer.join().map_err(|_| io::Error::other("its writer stopped"))?
        })?;
        fs::rename(draft, self.path.join(BEFORE))?;
        self.folder.sync_all()?;
        File::open(self.path.join(".."))?.sync_all()
    }

    pub(super) fn write_seal(&self, seal: &Seal) -> io::Result<()> {
        fs::rename(self.draft(|file| write_line(file, seal))?, self.path.join(SEAL))
    }

    fn draft(&self, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> io::Result<PathBuf> {
        let path = self.path.join("draft");
        let mut file = BufWriter::with_capacity(64 << 10, files::create(&path)?);
        write(&mut file)?;
        file.into_inner()?.sync_all()?;
        Ok(path)
    }

    pub fn read(&self) -> io::Result<Stored> {
        let seal = files::if_there(fs::read(self.path.join(SEAL)))?;
        Stored::parse(&fs::read(self.path.join(BEFORE))?, seal.as_deref())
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
        files::if_there(fs::remove_file(self.path.join(BEFORE)))?;
        fs::remove_dir_all(&self.path)
    }
}
